package vec

// This file holds columns in single precision, for passes over a tall table that wait on memory and can be rough.

// NarrowRows divides the number of rows of a Narrow.
const NarrowRows = 32

// Narrow is a matrix whose products are good to about 1e-7 of their terms. It is stored NarrowRows rows
// at a time, and those by column, so that it is read in order.
type Narrow struct {
	rows int
	data []float32
}

// NewNarrow stores the columns, each divided by its scale, in space, which needs a place for each element.
func NewNarrow(space []float32, x Columns, scales []float64) Narrow {
	if x.Rows%NarrowRows != 0 {
		panic("vec: the rows do not fill their blocks")
	}
	for j := range x.Len() {
		for i, v := range x.At(j) {
			space[(i/NarrowRows*x.Len()+j)*NarrowRows+i%NarrowRows] = float32(v / scales[j])
		}
	}
	return Narrow{x.Rows, space[:len(x.Data)]}
}

// Linear sets eta to intercept + Xβ.
func (n Narrow) Linear(eta []float64, beta []float32, intercept float64) {
	Active.narrowLinear(eta[:n.rows], n.data, beta[:len(n.data)/n.rows], intercept)
}

// AddDots adds X'w to sums. It overwrites scratch, which is as long as w.
func (n Narrow) AddDots(sums, w []float64, scratch []float32) {
	Active.narrowDots(sums[:len(n.data)/n.rows], w[:n.rows], n.data, scratch[:n.rows])
}

func narrowLinear(eta []float64, x, beta []float32, intercept float64) {
	for i := range eta {
		var sum float32
		for j, b := range beta {
			sum += b * x[(i/NarrowRows*len(beta)+j)*NarrowRows+i%NarrowRows]
		}
		eta[i] = intercept + float64(sum)
	}
}

func narrowDots(sums, w []float64, x, _ []float32) {
	for first := 0; first < len(w); first += NarrowRows {
		for j := range sums {
			sum := 0.0
			for i, v := range x[:NarrowRows] {
				sum += float64(v) * w[first+i]
			}
			sums[j], x = sums[j]+sum, x[NarrowRows:]
		}
	}
}
