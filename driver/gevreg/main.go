// Command gevreg fits Bayesian regressions for rare yes/no outcomes on tall tables.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/command"
)

func main() {
	os.Exit(command.Run(&cli.App{
		Name:      "gevreg",
		Usage:     "Bayesian regression for rare yes/no outcomes on tall tables",
		UsageText: "gevreg COMMAND [flags]",
		Description: `Examples:
  gevreg demo
  gevreg fit --data loans.csv --formula 'default ~ . - id' --out loans-fit

Exit status: 0 done; 1 error; 2 wrong usage; 3 done, but a diagnostic failed or the rows have drifted.`,
		Flags: []cli.Flag{command.CallerFlag()},
		Commands: []*cli.Command{
			demoCommand(), inspectCommand(), fitCommand(), validateCommand(), mixCommand(), summaryCommand(), evaluateCommand(), compareCommand(), effectsCommand(), predictCommand(),
			exportCommand(), driftCommand(), simulateCommand(), specCommand(),
		},
	}, spaceProperties(os.Args)))
}
