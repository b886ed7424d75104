package command

// This file holds the hints about tables, engines, saved files and scoring.

var dataHints = hints{}
