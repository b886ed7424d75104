package command

// This file holds the hints about formulas, designs and methods.

var modelHints = hints{}
