package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/pkg/gevreg"
)

func mixCommand() *cli.Command {
	flags := slices.Concat(outputFlags("save the mixture in the folder `DIR`"), tableFlags(), designFlags(), mixtureFlags())
	refused := []string{"trials", "exposure", "non-events-kept"} // by the library
	flags = slices.DeleteFunc(flags, func(f cli.Flag) bool {
		return notForMixtures[f.Names()[0]] != "" || f.Names()[0] == "prior-sd" || slices.Contains(refused, f.Names()[0])
	})
	flags = append(flags, &cli.Float64Flag{
		Name: "prior-sd", Category: command.ModelFlags, DefaultText: "5, or 1 with --membership features", Usage: "prior `SD` of every coefficient, on centred and scaled columns",
	})
	for _, name := range slices.AppendSeq(refused, maps.Keys(notForMixtures)) {
		flags = append(flags, &cli.StringFlag{Name: name, Hidden: true})
	}
	return &cli.Command{
		Name:      "mix",
		Usage:     "fit a mixture of logistic regressions, for a table that pools unlike populations",
		UsageText: "gevreg mix --data PATH --formula FORMULA --out DIR [flags]",
		Description: `Examples:
  gevreg mix --data customers.csv --formula 'churn ~ . - id' --components auto --out segments
  gevreg mix --data pooled.csv --formula 'y ~ .' --membership features --out sources`,
		Flags:  flags,
		Action: func(c *cli.Context) error { return mix(command.Read(c)) },
	}
}

func mixtureFlags() []cli.Flag {
	const category = "Mixture"
	return []cli.Flag{
		command.SeedFlag(), holdoutFlag(),
		&cli.StringFlag{Name: "components", Category: category, Value: strconv.Itoa(mixture.DefaultComponents), Usage: "fit `K` components; auto compares several numbers, and chooses"},
		&cli.IntFlag{Name: "max-components", Category: category, Value: mixture.DefaultMostTried, Usage: "with --components auto, try 1 to `K`"},
		&cli.StringFlag{Name: "method", Category: category, Value: fitted.Fisher, Usage: "`METHOD`: fisher, or vb (variational Bayes, whose intervals are too narrow)"},
		&cli.StringFlag{Name: "bound", Category: category, Value: fitted.LowerBound, Usage: "with --method vb, the `BOUND`: lower, or upper (the paper's, which seldom converges)"},
		&cli.StringFlag{Name: "membership", Category: category, Value: fitted.Constant, Usage: "`RULE`: constant, or features (a row's predictors inform its component; implies --method vb)"},
		&cli.IntFlag{Name: "starts", Category: category, Value: mixture.DefaultStarts, Usage: "keep the best of `N` random starts"},
		&cli.IntFlag{Name: "subsample-rows", Category: category, Value: mixture.DefaultSubsampleRows, Usage: "run the starts on up to `N` rows, half from each outcome"},
		&cli.IntFlag{Name: "max-passes", Category: category, DefaultText: "100, or 5 on Hadoop; 5000 for vb", Usage: "give up after `N` passes over all the rows"},
	}
}

// notForMixtures gives the reason for each flag of gevreg fit that gevreg mix refuses.
var notForMixtures = func() map[string]string {
	reasons := map[string]string{"intercept-sd": "--prior-sd covers the intercept too"}
	for _, name := range []string{"link", "xi", "shape-sd"} {
		reasons[name] = "its components are always logistic, so leave the flag out"
	}
	for _, flag := range methodFlags() {
		if name := flag.Names()[0]; name != "method" && name != "seed" {
			reasons[name] = "it is fitted without sampling, so leave the flag out"
		}
	}
	return reasons
}()

func mix(flags *command.Flags) error {
	for _, name := range flags.LocalFlagNames() {
		if reason := notForMixtures[name]; reason != "" {
			flags.Forbid("does not apply to a mixture; "+reason, name)
		}
	}
	data, options := readTable(flags), gevreg.MixOptions{
		Design: readDesign(flags), Auto: strings.EqualFold(flags.String("components"), "auto"), MaxComponents: flags.Whole("max-components"),
		Method: flags.Text("method"), Bound: flags.Text("bound"), Membership: flags.Text("membership"), Priors: flags.Text("priors"), PriorSD: flags.Number("prior-sd"),
		Starts: flags.Whole("starts"), SubsampleRows: flags.Whole("subsample-rows"), MaxPasses: flags.Whole("max-passes"), Run: readRun(flags), Folder: readFolder(flags),
	}
	if text := flags.Text("components"); text != "" && !options.Auto {
		if options.Components, _ = strconv.Atoi(text); options.Components == 0 {
			flags.Reject(fmt.Sprintf("--components cannot be %s; give auto, or a whole number from 1 to %d", words.Quote(text), mixture.MostComponents))
		}
	}
	flags.Require("out")
	return fitAndSave(flags, &options.Run, nil, func(ctx context.Context) (*gevreg.Model, error) {
		return gevreg.Mix(ctx, data, flags.String("formula"), options)
	})
}
