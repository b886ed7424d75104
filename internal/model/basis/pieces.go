package basis

// This file shows a spline as the cubics that it is made of.

// Pieces returns, by piece and then by column, the coefficients of a cubic in (x − origin)/span, from the constant up.
// A piece's number counts the knots at or below x, and its origin is the last of those, or else the first knot.
func (s *Spline) Pieces() (pieces [][][4]float64, span float64) {
	s.prepare.Do(s.findPieces)
	return s.pieces, s.span()
}
