package gevmodel

// This file keeps a second copy of the numeric columns, in single precision, which halves the time of a rough pass.

import (
	"cmp"
	"math"

	"github.com/gevreg/gevreg/internal/numeric/vec"
)

type narrowTiles struct {
	tiles  map[*tile]vec.Narrow // those with a suitable number of rows
	scales []float64            // each column's largest size, by which it is divided
}

func (m *Model) narrowed() narrowTiles {
	n := narrowTiles{map[*tile]vec.Narrow{}, make([]float64, m.denseColumns())}
	for j := range n.scales {
		for i := range m.tiles {
			low, high := vec.Range(m.tiles[i].column(j))
			n.scales[j] = max(n.scales[j], -low, high)
		}
		n.scales[j] = cmp.Or(n.scales[j], 1)
	}
	space := make([]float32, 0, len(m.space.x))
	for i := range m.tiles {
		if t := &m.tiles[i]; len(t.x) > 0 && t.rows()%vec.NarrowRows == 0 {
			n.tiles[t] = vec.NewNarrow(carve(&space, len(t.x)), vec.Columns{Rows: t.rows(), Data: t.x}, n.scales)
		}
	}
	return n
}

// slopes returns those of the narrow columns, or nil if they are so large that
// rounding would show in η, as when nearly collinear columns cancel.
func (n narrowTiles) slopes(p *point) []float32 {
	const largest = 1000
	slopes, total := make([]float32, len(n.scales)), 0.0
	for j, scale := range n.scales {
		slopes[j], total = float32(p.dense[j]*scale), total+math.Abs(p.dense[j]*scale)
	}
	if total > largest {
		return nil
	}
	return slopes
}
