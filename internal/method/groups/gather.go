package groups

// This file holds the round that brings the encoded rows to the driver. They travel as the round's text, which no reducer has to hold.

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/gob"
	"io"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/table"
	"github.com/gevreg/gevreg/internal/method/survey"
	"github.com/gevreg/gevreg/internal/model/design"
	"github.com/gevreg/gevreg/internal/model/rowset"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/pkg/gevmodel"
)

// Gather is the round. It measures the design's columns too.
type Gather struct{ survey.Measure }

const header = "gevreg rows\n"

// Info names the round.
func (g Gather) Info() round.Info {
	return round.Info{Name: "gather", Columns: g.Spec.Columns, Header: header}
}

// parcel is one line of the text. Its levels are numbered within its split.
type parcel struct {
	// Keys has, for each group, those that no earlier parcel of the split had.
	Keys [][]string
	Rows *gevmodel.Rows
	// Counts, in a split's last parcel, has the rows of each level.
	Counts [][]int64
}

func (p *parcel) write(w io.Writer) error {
	var raw bytes.Buffer
	if err := gob.NewEncoder(&raw).Encode(p); err != nil {
		return err
	}
	_, err := w.Write(append(base64.StdEncoding.AppendEncode(nil, raw.Bytes()), '\n'))
	return err
}

// sender writes what a split's pile has settled.
type sender struct {
	*pile
	to   io.Writer
	sent []int // keys, by group
}

func (s *sender) flush() error {
	for _, batch := range s.settled {
		for start := 0; start < batch.Len(); start += table.BlockRows {
			p := parcel{Rows: rowset.Slice(batch, start, min(start+table.BlockRows, batch.Len()))}
			for g, d := range s.dictionaries {
				p.Keys, s.sent[g] = append(p.Keys, d.keys[s.sent[g]:]), len(d.keys)
			}
			if err := p.write(s.to); err != nil {
				return err
			}
		}
	}
	s.settled = nil
	return nil
}

// Map writes the split's rows, and emits their moments.
func (g Gather) Map(split *round.Split, emit func(int, design.Moments)) error {
	type part struct {
		rows    design.Encoded
		moments design.Moments
	}
	var total design.Moments
	s := &sender{newPile(g.Spec.Groups), split.Text, make([]int, len(g.Spec.Groups))}
	err := round.Fold(split, func(block *table.Block) (part, error) {
		rows, err := g.Spec.Encode(block)
		if err != nil {
			return part{}, err
		}
		return part{rows, design.Measure(rows.Rows)}, nil
	}, func(next part) error {
		total.Merge(next.moments)
		return cmp.Or(s.addEncoded(next.rows), s.flush())
	})
	if err != nil {
		return err
	}
	emit(split.Index, total)
	var last parcel
	for _, d := range s.dictionaries {
		last.Counts = append(last.Counts, d.rows)
	}
	s.settle()
	return cmp.Or(s.flush(), last.write(split.Text))
}

// receiver reads the round's text into one pile.
type receiver struct {
	*pile
	memory  int64
	pending []byte
	numbers [][]int // in the pile, of each group's levels in the split at hand
	counted int     // of the settled batches
	bytes   int64
}

// Write takes the text in pieces of any size.
func (r *receiver) Write(text []byte) (int, error) {
	for piece := range bytes.Lines(text) {
		if r.pending = append(r.pending, piece...); piece[len(piece)-1] != '\n' {
			break
		}
		if string(r.pending) != header {
			var p parcel
			if err := gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(r.pending))).Decode(&p); err != nil {
				return 0, notice.New(table.Damaged, "the rows that the last pass wrote are damaged: %w", err)
			}
			if err := r.take(&p); err != nil {
				return 0, err
			}
		}
		r.pending = r.pending[:0]
	}
	return len(text), nil
}

func (r *receiver) take(p *parcel) error {
	for g, keys := range p.Keys {
		for _, key := range keys {
			number, err := r.number(g, key)
			if err != nil {
				return err
			}
			r.numbers[g] = append(r.numbers[g], number)
		}
	}
	for g, counts := range p.Counts {
		for level, rows := range counts {
			r.dictionaries[g].rows[r.numbers[g][level]] += rows
		}
		r.numbers[g] = nil
	}
	if p.Rows == nil {
		return nil
	}
	for g, place := range r.places(len(p.Rows.Columns)) {
		for i, level := range p.Rows.Columns[place] {
			p.Rows.Columns[place][i] = float64(r.numbers[g][int(level)])
		}
	}
	r.add(p.Rows)
	return r.checkMemory()
}

// copiesHeld is about how many times over the rows are held while they are sampled.
const copiesHeld = 3

func (r *receiver) checkMemory() error {
	const numbersBesides = 8 // a row's counts, offset and exposure, and what each chain keeps for it
	for ; r.counted < len(r.settled); r.counted++ {
		batch := r.settled[r.counted]
		r.bytes += int64(8 * batch.Len() * (numbersBesides + len(batch.Columns) + len(batch.Factors)))
	}
	if r.memory > 0 && copiesHeld*r.bytes > r.memory {
		return notice.New(TooManyRows, "group-level effects are sampled with every distinct row in this machine's memory, and these need over %s MB; "+
			"keep all the events and a random share of the rest, or use fewer columns", words.Number(r.memory/1e6))
	}
	return nil
}

// gather makes the pass.
func gather(engine round.Engine, spec *design.Spec) (*pile, design.Moments, error) {
	r := &receiver{pile: newPile(spec.Groups), memory: engine.Env().Memory, numbers: make([][]int, len(spec.Groups))}
	moments, err := round.Write(engine, Gather{survey.Measure{Spec: spec}}, round.Output{Stream: r})
	r.settle()
	return r.pile, moments, err
}
