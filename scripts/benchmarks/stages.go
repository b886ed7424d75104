//go:build ignore

// Command stages fits a file under a link, and prints as JSON the seconds of each stage, by the first word of its status.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"
	"time"

	"github.com/gevreg/gevreg/pkg/gevreg"
)

func main() {
	var options gevreg.FitOptions
	if err := options.Link.UnmarshalText([]byte(os.Args[2])); err != nil {
		log.Fatal(err)
	}
	seconds, stage, since := map[string]float64{}, "Reading", time.Now()
	options.Progress = func(status string) {
		seconds[stage] += time.Since(since).Seconds()
		stage, _, _ = strings.Cut(strings.ReplaceAll(status, ":", ""), " ")
		since = time.Now()
	}
	if _, err := gevreg.Fit(context.Background(), gevreg.Files(os.Args[1]), "y ~ .", options); err != nil {
		log.Fatal(err)
	}
	options.Progress("")
	if err := json.NewEncoder(os.Stdout).Encode(seconds); err != nil {
		log.Fatal(err)
	}
}
