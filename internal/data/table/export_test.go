package table

// These serve the tests that import package parquet.
var (
	ReadForTest   = read
	InputsForTest = inputs
	SameInSplits  = sameInSplits
)
