package vec

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// randomCell is mostly a number, of up to 22 digits.
func randomCell(rng *rand.Rand) string {
	cell := make([]byte, rng.IntN([]int{4, 10, 16, 23}[rng.IntN(4)]))
	for i := range cell {
		cell[i] = "00123456789"[rng.IntN(11)]
	}
	for _, stray := range []string{".", "-./:+e \x00\xb5"} {
		if len(cell) > 0 && rng.IntN(len(stray)+1) == 0 {
			cell[rng.IntN(len(cell))] = stray[rng.IntN(len(stray))]
		}
	}
	return "-"[:rng.IntN(2)] + string(cell)
}

func TestShortCellsAgreeWithStrconvAndTheTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		cells := make([]string, 1+rng.IntN(4))
		for i := range cells {
			cells[i] = randomCell(rng)
		}
		text, separator, decimal := strings.Join(cells, ","), byte(','), byte('.')
		if rng.IntN(2) == 0 {
			text, separator, decimal = strings.NewReplacer(",", ";", ".", ",").Replace(text), ';', ','
		}
		line := []byte(text + randomCell(rng) + ",1.5;1,5,7;2.5,31")[:len(text)] // as the next record follows in a block
		width, absent := rng.IntN(6), rng.IntN(12)
		wantCells, wantNext := 0, 0
		for _, path := range Paths {
			columns := make([][]float64, width)
			for j := range columns {
				if j != absent {
					columns[j] = make([]float64, 3)
				}
			}
			on(path, func() {
				read, next := ShortCells(columns, 1, line, 0, separator, decimal)
				if path == &portable {
					wantCells, wantNext = read, next
				}
				if read != wantCells || next != wantNext || read > 0 && next != len(strings.Join(cells[:read], ","))+1 {
					t.Fatalf("%s read %d cells of %q, up to %d; its twin read %d, up to %d", path.Name, read, text, next, wantCells, wantNext)
				}
			})
			for j, cell := range cells[:wantCells] {
				if want, err := strconv.ParseFloat(cell, 64); err != nil || math.Float64bits(columns[j][1]) != math.Float64bits(want) {
					t.Fatalf("%s read %q as %v", path.Name, cell, columns[j][1])
				}
			}
		}
	}
}

func TestEveryPathReadsOrdinaryCellsItself(t *testing.T) {
	const text = "0,-1.25,.5,7.,-0,123456789012345,-1234567.890123"
	line, columns := append(make([]byte, 0, len(text)+SpareBytes), text...), make([][]float64, 7)
	for j := range columns {
		columns[j] = []float64{0}
	}
	for _, path := range Paths {
		if cells, next := path.shortCells(columns, 0, line, 0, ',', '.'); cells != 7 || next != len(text)+1 {
			t.Errorf("%s read %d cells, up to %d", path.Name, cells, next)
		}
	}
}

func TestShortNumbersInALineAreWhatStrconvGives(t *testing.T) {
	const alphabet = "00112233445566778899...,,-/:\xb0\xae"
	rng, leading := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`^-?\d*\.?\d*`)
	for range 100_000 {
		line := make([]byte, rng.IntN(15))
		for i := range line {
			line[i] = alphabet[rng.IntN(len(alphabet))]
		}
		text := leading.Find(line)
		want, err := strconv.ParseFloat(string(text), 64)
		if got, end, ok := ShortNumber(line, 0, '.'); ok != (err == nil) || ok && (end != len(text) || math.Float64bits(got) != math.Float64bits(want)) {
			t.Fatalf("%q gives %v up to %d (%v), want %q", line, got, end, ok, text)
		}
	}
}
