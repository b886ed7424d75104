package parquet

// This file finds durations. Parquet stores them as bare integers, and only the writer's own schema gives their unit.

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"strings"

	"github.com/parquet-go/parquet-go/encoding"
)

const secondsInDay = 86_400

// unitsInDay has an entry for each column of durations, by name.
func (f *reader) unitsInDay() map[string]float64 {
	units := map[string]float64{}
	_ = guarded(func() error { return arrowDurations(f.Metadata("ARROW:schema"), units) }) // most files have none
	var spark struct {
		Fields []struct {
			Name string `json:"name"`
			Type any    `json:"type"`
		} `json:"fields"`
	}
	_ = json.Unmarshal([]byte(f.Metadata("org.apache.spark.sql.parquet.row.metadata")), &spark) // likewise
	for _, field := range spark.Fields {
		if kind, _ := field.Type.(string); strings.HasPrefix(kind, "interval ") && !strings.Contains(kind, "year") && !strings.Contains(kind, "month") {
			units[field.Name] = secondsInDay * 1e6
		}
	}
	return units
}

// arrowDurations reads an Arrow message that holds a schema. It panics if that is damaged.
func arrowDurations(encoded string, units map[string]float64) error {
	const (
		schemaSlot, fieldsSlot                 = 2, 1
		nameSlot, kindSlot, typeSlot, unitSlot = 0, 2, 3, 0
		durationKind, milliseconds             = 18, 1
		prefix                                 = 8 // a mark, and the length
	)
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) < prefix {
		return err
	}
	b := flatBuffer(message[prefix:])
	fields := b.follow(b.slot(b.follow(b.slot(b.follow(0), schemaSlot)), fieldsSlot))
	for i := range b.int32(fields) {
		field := b.follow(fields + 4 + 4*i)
		if b[b.slot(field, kindSlot)] != durationKind {
			continue
		}
		name, unit := b.follow(b.slot(field, nameSlot)), milliseconds
		if at := b.slot(b.follow(b.slot(field, typeSlot)), unitSlot); at >= 0 {
			unit = b.uint16(at)
		}
		units[string(b[name+4:][:b.int32(name)])] = secondsInDay * [...]float64{1, 1e3, 1e6, 1e9}[unit]
	}
	return nil
}

// flatBuffer is in Google's FlatBuffers format. Its methods take places in it.
type flatBuffer []byte

func (b flatBuffer) int32(at int) int  { return int(int32(binary.LittleEndian.Uint32(b[at:]))) }
func (b flatBuffer) uint16(at int) int { return int(binary.LittleEndian.Uint16(b[at:])) }
func (b flatBuffer) follow(at int) int { return at + b.int32(at) }

// slot gives the place of a record's member, or −1 if that has its default.
func (b flatBuffer) slot(record, number int) int {
	layout, entry := record-b.int32(record), 4+2*number
	if entry >= b.uint16(layout) || b.uint16(layout+entry) == 0 {
		return -1
	}
	return record + b.uint16(layout+entry)
}

func fromDurations(unitsInDay float64) converter {
	return func(data encoding.Values, n int) vector {
		return vector{Numbers: each(integers(data, n), func(count int64) float64 { return float64(count) / unitsInDay })}
	}
}
