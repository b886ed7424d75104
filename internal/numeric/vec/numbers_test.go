package vec

import (
	"fmt"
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
		cells, tiny := make([]string, 1+rng.IntN(17)), rng.IntN(2) == 0
		for i := range cells {
			if cells[i] = randomCell(rng); tiny && rng.IntN(8) > 0 { // so that several in a row are often taken at once
				cells[i] = strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(4)), 'f', rng.IntN(5), 64)
			}
		}
		text, separator, decimal := strings.Join(cells, ","), byte(','), byte('.')
		if rng.IntN(2) == 0 {
			text, separator, decimal = strings.NewReplacer(",", ";", ".", ",").Replace(text), ';', ','
		}
		line := []byte(text + randomCell(rng) + strings.Repeat(",1.5;1,5,7;2.5,31", 5))[:len(text)] // as the next record follows in a block
		width, absent := rng.IntN(19), rng.IntN(40)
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

func TestEveryPathReadsTinyCellsItself(t *testing.T) {
	const text = "0,-1.18465,.5,7.,-0,12345678,0.000001,-9"
	line, columns := append(make([]byte, 0, len(text)+SpareBytes), text...), make([][]float64, 8)
	for _, path := range Paths {
		for j := range columns {
			columns[j] = []float64{1}
		}
		cells, next := path.tinyCells(columns, 0, line, 0, ',', '.')
		if got := fmt.Sprint(columns); cells != 8 || next != len(text)+1 || got != "[[0] [-1.18465] [0.5] [7] [-0] [1.2345678e+07] [1e-06] [-9]]" {
			t.Errorf("%s read %s, up to %d", path.Name, got, next)
		}
	}
}

func TestDecimalsComeBackBitForBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 4000 {
		numbers, places, size := make([]float64, n%70), rng.IntN(8), math.Pow10(rng.IntN(9))
		shift, short := float64(rng.IntN(3)-1)*1e11, true
		for i := range numbers {
			numbers[i], _ = strconv.ParseFloat(fmt.Sprintf("%.0fe-%d", shift+rng.NormFloat64()*size, places), 64)
			if rng.IntN(10) == 0 {
				numbers[i] = math.NaN()
			} else if rng.IntN(10) == 0 && shift == 0 {
				numbers[i] = math.Copysign(0, -1)
			} else if rng.IntN(200) == 0 {
				numbers[i], short = []float64{math.Pi, math.Inf(1), -1e300, 5e-324, -math.NaN()}[rng.IntN(5)], false
			}
		}
		for _, path := range Paths {
			on(path, func() {
				packed, form, ok := AppendDecimals([]byte{7}, numbers)
				if short && !ok || packed[0] != 7 || len(packed) > 13+4*len(numbers) {
					t.Fatalf("%s took %d bytes (%v) for %v", path.Name, len(packed), ok, numbers)
				}
				back := make([]float64, len(numbers))
				if !ok {
					return
				}
				form.Widen(back, packed[1:])
				for i, v := range back {
					if math.Float64bits(v) != math.Float64bits(numbers[i]) {
						t.Fatalf("%s gave back %v for %v", path.Name, v, numbers[i])
					}
				}
			})
		}
	}
}
