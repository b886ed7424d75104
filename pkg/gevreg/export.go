package gevreg

// This file writes a model as a SQL query.

import (
	"context"
	"io"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/query"
)

// Codes of Export.
const (
	// NotExportable names the part of a model that cannot be written in SQL.
	NotExportable = query.NotExportable
	// QueryTooLarge has as its Values the most Draws that would do, if any would.
	QueryTooLarge = query.TooLarge
)

// ExportOptions are those of Export.
type ExportOptions struct {
	// SQL is the dialect: "duckdb", "postgres", "spark" or "sqlite".
	SQL string
	// Table names a table or a view, as in loans, bank.loans or bank."Q1.2024".
	Table string
	// As names the column that is added. The default is p.
	As string
	// Scoring cannot have Reasons.
	Scoring
	// Path, if it is set, is a file to which the query is also written. It appears whole or not at all.
	Path      string
	Overwrite bool
}

// Query is a model as SQL.
type Query struct {
	// SQL is one SELECT, with no semicolon after it.
	SQL string
	// Remarks warn of a model that failed a diagnostic.
	Remarks
}

// Export writes a query that gives a table's rows, each with the P that Predict would give it.
// That is NULL where Predict gives NaN, and the query fails at a row for which Predict would.
func (m *Model) Export(ctx context.Context, options ExportOptions) (_ *Query, err error) {
	defer asNotice(&err)
	var c option.Check
	target := query.Target{Dialect: options.SQL, Table: options.Table, As: options.As}
	target.Check(&c)
	option.Unset(&c, "Reasons", options.Reasons, "cannot be given in SQL")
	if m.IsMixture() {
		option.Unset(&c, "Draws", options.Draws, "does not apply to a mixture, which has none; leave it out")
	}
	scoring, rules, err := options.forPredicting(&c, m)
	if err == nil && options.Path != "" {
		err = checkOutput(options.Path, options.Overwrite, Table{}, fitfile.Files(storage, m.path)...)
	}
	if err != nil {
		return nil, err
	}
	q := &Query{}
	q.Warn(m.caution()...)
	if q.SQL, err = query.Write(scoring, rules, target); err == nil {
		err = ctx.Err()
	}
	if err == nil && options.Path != "" {
		err = storage.WriteFile(options.Path, func(w io.Writer) error {
			_, err := io.WriteString(w, q.SQL)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	return q, nil
}
