package vec

// This file builds operations on a few columns at a time from the kernels. Columns
// lie one after another in a slice, and should together fit the processor's cache.

// Columns is a matrix of Rows rows, stored by column.
type Columns struct {
	Rows int
	Data []float64
}

// Resize makes room for a matrix, reusing the memory. Its values are then undefined.
func (c *Columns) Resize(rows, columns int) {
	if cap(c.Data) < rows*columns {
		c.Data = make([]float64, rows*columns)
	}
	c.Rows, c.Data = rows, c.Data[:rows*columns]
}

// Len returns the number of columns.
func (c Columns) Len() int { return len(c.Data) / c.Rows }

// At returns column j.
func (c Columns) At(j int) []float64 { return c.Data[j*c.Rows:][:c.Rows] }

// From returns the columns from j on.
func (c Columns) From(j int) Columns { return Columns{c.Rows, c.Data[j*c.Rows:]} }

// Fill sets every element to a constant.
func Fill(dst []float64, value float64) { Active.linear(dst, nil, nil, value) }

// ScaleRows sets the first columns of dst to those of x, with row i multiplied by wᵢ.
func ScaleRows(dst, x Columns, w []float64) {
	for j := range x.Len() {
		Mul(dst.At(j), x.At(j), w)
	}
}

// AddDots adds X'w to sums.
func AddDots(sums []float64, x Columns, w []float64) {
	for j := range x.Len() {
		sums[j] += Dot(x.At(j), w)
	}
}

// AddGram adds the upper triangle of A'B to that of sums, a square matrix stored by
// row, and leaves the rest alone. It suits a symmetric product, such as X'WX. Columns
// of B beyond the number in A are ignored.
func AddGram(sums []float64, a, b Columns) {
	d, n := a.Len(), a.Rows
	b.Data = b.Data[:d*n]
	if d < 4 {
		for i := range d {
			AddDots(sums[i*d+i:], b.From(i), a.At(i))
		}
		return
	}
	block := new([8]float64)
	for i := 0; i < d; i += 4 {
		top := min(i, d-4) // the last block overlaps the one before
		for j := i; j < d; j += 2 {
			left := min(j, d-2)
			Active.dotBlock(block, a.Data[top*n:][:4*n], b.Data[left*n:][:2*n], n)
			for k, sum := range block {
				if row, column := top+k/2, left+k%2; row >= i && column >= max(j, row) {
					sums[row*d+column] += sum
				}
			}
		}
	}
}

// AddSquaredNorms adds |R(xᵢ − centre)|² to normsᵢ, for an upper triangular R stored
// by row. A nil centre is 0. It overwrites scratch, which is as long as norms.
func AddSquaredNorms(norms, scratch []float64, x Columns, root, centre []float64) {
	d := x.Len()
	for j := range d {
		row, shift := root[j*d+j:(j+1)*d], 0.0
		if centre != nil {
			shift = -dot(row, centre[j:])
		}
		Linear(scratch, x.From(j).Data, row, shift)
		AddProduct(norms, scratch, scratch)
	}
}

// Softmax turns each row of logs into probabilities, in place, and sets logSumsᵢ to
// ln Σₖ exp(logsᵢₖ). The logs must be finite. It overwrites scratch, which is as long as logSums.
func Softmax(logSums, scratch []float64, logs Columns) {
	copy(logSums, logs.At(0))
	for k := 1; k < logs.Len(); k++ {
		Max(logSums, logSums, logs.At(k))
	}
	clear(scratch)
	for k := range logs.Len() {
		column := logs.At(k)
		Sub(column, column, logSums)
		SmallExp(column, column)
		Add(scratch, scratch, column)
	}
	for k := range logs.Len() {
		Div(logs.At(k), logs.At(k), scratch)
	}
	Log(scratch, scratch)
	Add(logSums, logSums, scratch)
}
