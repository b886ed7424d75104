package basis

// This file holds R's scale().

import "github.com/gevreg/gevreg/internal/numeric/vec"

// Scaling is (x − Center)/Scale.
type Scaling struct {
	Center float64 `json:"center"`
	Scale  float64 `json:"scale"`
}

// Valid reports whether it gives finite values.
func (s *Scaling) Valid() bool {
	return vec.IsFinite(s.Center) && vec.IsFinite(s.Scale) && s.Scale != 0
}

// Column scales some values.
func (s *Scaling) Column(values []float64) []float64 {
	scaled := make([]float64, len(values))
	for i, v := range values {
		scaled[i] = (v - s.Center) / s.Scale
	}
	return scaled
}
