// Command service fits the table in its first argument, saves the fit in its second, and scores a row from there.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gevreg/gevreg/pkg/gevreg"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, folder := context.Background(), gevreg.Folder{Path: os.Args[2]}
	options := gevreg.FitOptions{Design: gevreg.Design{Holdout: 0.3}, Folder: folder}
	if err := must(gevreg.Fit(ctx, gevreg.Files(os.Args[1]), "default ~ .", options)).Save(ctx, folder); err != nil {
		log.Fatal(err)
	}
	model := must(gevreg.Load(ctx, folder.Path))
	row := gevreg.Row{Numbers: map[string]float64{"debt": 2}, Texts: map[string]string{"region": "south"}}
	fmt.Printf("%s %.1f\n", must(model.Evaluate(ctx, gevreg.Table{}, gevreg.EvaluateOptions{})).Rows.Kind, must(must(model.Scorer(gevreg.Scoring{})).Score(row)).P)
}
