package command

import (
	"testing"

	"github.com/urfave/cli/v2"
)

func TestTheLineHoldsNoSecretAndStaysOneCommand(t *testing.T) {
	var got string
	app := &cli.App{Name: "gevreg", HelpName: "gevreg", Commands: []*cli.Command{{
		Name: "fit", Flags: []cli.Flag{&cli.StringSliceFlag{Name: "data"}, &cli.StringSliceFlag{Name: "D"}, &cli.StringFlag{Name: "where"}, &cli.Float64Flag{Name: "xi"}, &cli.BoolFlag{Name: "overwrite"}, SeedFlag()},
		Action: func(c *cli.Context) error { got = Read(c).Line(); return nil },
	}}}
	Run(app, []string{
		"gevreg", "fit", "--overwrite", "--xi=-0.5", "-D", "fs.s3a.secret.key=s3cret", "--where", "a == 'x'\n& b",
		"--data", "hdfs://ann:p@ss@nn/rows.csv?delegation=s3cret", "--data", "hdfs:///part-?.csv",
	})
	want := `gevreg fit --data 'hdfs://HIDDEN@nn/rows.csv?HIDDEN' --data 'hdfs:///part-?.csv' -D fs.s3a.secret.key=HIDDEN --where $'a == \'x\'\n& b' --xi -0.5 --overwrite`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
