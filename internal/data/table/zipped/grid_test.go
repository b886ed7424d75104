package zipped

import (
	"bytes"
	"io"
	"maps"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/gevreg/gevreg/internal/data/table"
)

func TestNumbersStoredAsTextAreDeclared(t *testing.T) {
	book := excelize.NewFile()
	for start, row := range map[string][]any{"B2": {"dept", "age"}, "B3": {"13", 30}, "B4": {"75", "41"}, "B5": {"13", 52}} {
		if err := book.SetSheetRow("Sheet1", start, &row); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	input := table.Input{Name: "book.xlsx", Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(saved.Bytes())), nil }}
	opened, err := table.Open([]table.Input{input}, table.Options{Unzip: Open})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if got := opened.Storage().Declared; !maps.Equal(got, map[string]table.Kind{"dept": table.Label}) {
		t.Errorf("got %v", got)
	}
}
