module github.com/gevreg/gevreg

go 1.26.0

require (
	golang.org/x/sys v0.50.0
	gonum.org/v1/gonum v0.17.0
)

require golang.org/x/tools v0.52.0 // indirect
