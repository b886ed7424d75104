package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/command"
	"github.com/gevreg/gevreg/internal/method/mixture"
	"github.com/gevreg/gevreg/internal/model/fitted"
	"github.com/gevreg/gevreg/internal/output/fitfile"
	"github.com/gevreg/gevreg/internal/output/report"
	"github.com/gevreg/gevreg/internal/round"
)

func mixCommand() *cli.Command {
	flags := slices.Concat(outputFlags("save the mixture in the folder `DIR`"), tableFlags(), designFlags(), mixtureFlags())
	flags = slices.DeleteFunc(flags, func(f cli.Flag) bool { return notForMixtures[f.Names()[0]] != "" || f.Names()[0] == "prior-sd" })
	flags = append(flags, &cli.Float64Flag{
		Name: "prior-sd", Category: command.ModelFlags, DefaultText: "5, or 1 with --membership features", Usage: "prior `SD` of every coefficient, on centred and scaled columns",
	})
	for name := range notForMixtures {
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
	reasons := map[string]string{
		"trials":          "give each trial a row, or give each outcome a row and use --weights",
		"exposure":        "for rare events, put offset(log(COLUMN)) in the formula",
		"non-events-kept": "give it the whole table, or a random share of all its rows",
		"intercept-sd":    "--prior-sd covers the intercept too",
	}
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

func readMixtureSettings(flags *command.Flags) fitted.MixtureSettings {
	for _, name := range flags.LocalFlagNames() {
		if reason := notForMixtures[name]; reason != "" {
			flags.Forbid("does not apply to a mixture; "+reason, name)
		}
	}
	s := fitted.MixtureSettings{
		Method: flags.Choice("method", fitted.Fisher, fitted.Variational), Membership: flags.Choice("membership", fitted.Constant, fitted.Features),
		Priors: flags.Priors(), Seed: flags.Uint64("seed"), SubsampleRows: flags.Whole("subsample-rows", 1000, 10_000_000),
	}
	s.Components, s.Auto = readComponents(flags)
	if s.Membership == fitted.Features {
		if flags.IsSet("method") && s.Method != fitted.Variational {
			flags.Reject("--membership features needs --method vb; leave out --method")
		}
		s.Method = fitted.Variational
	}
	if s.Method == fitted.Variational {
		s.Bound = flags.Choice("bound", fitted.LowerBound, fitted.UpperBound)
	} else {
		flags.Forbid("applies only to --method vb", "bound")
	}
	if s.Bound == fitted.UpperBound {
		flags.Forbid("cannot go with --bound upper, whose prior is the paper's", "prior-sd")
		if s.Auto || s.Membership == fitted.Features {
			flags.Reject("--bound upper cannot go with --components auto or --membership features, which need a lower bound; leave it out")
		}
	}
	if flags.IsSet("starts") {
		s.Starts = flags.Whole("starts", 1, 1000)
	}
	if flags.IsSet("max-passes") {
		s.MaxPasses = flags.Whole("max-passes", 1, command.MostIterations)
	}
	if flags.IsSet("prior-sd") {
		s.PriorSD = flags.Number("prior-sd", 1e-3, 1e3)
	}
	return s
}

func readComponents(flags *command.Flags) (components int, auto bool) {
	text := flags.String("components")
	if strings.EqualFold(text, "auto") {
		return flags.Whole("max-components", 2, mixture.MostComponents), true
	}
	flags.Forbid("applies only to --components auto", "max-components")
	components, err := strconv.Atoi(text)
	if err != nil || components < 1 || components > mixture.MostComponents {
		flags.Reject(fmt.Sprintf("--components cannot be %s; give auto, or a whole number from 1 to %d", words.Quote(text), mixture.MostComponents))
	}
	return components, false
}

func mix(flags *command.Flags) error {
	settings, source, request := readMixtureSettings(flags), readSource(flags), readRequest(flags)
	if flags.Require("out"); flags.Mistake() != nil {
		return flags.Mistake()
	}
	folder := fitfile.Folder(storage, flags.String("out"), flags.Bool("overwrite"))
	if err := folder.Check(); err != nil {
		return err
	}
	var result *fitted.Mixture
	err := source.with(func(engine round.Engine) (err error) {
		result, err = mixture.Fit(engine, request, mixture.Defaults(settings, source.cluster != nil))
		return err
	})
	if err != nil {
		return err
	}
	result.Diagnostics.Advise(command.Hint)
	result.Data.Paths, result.Data.Options = source.paths, source.options
	if err := uninterrupted(func() error { return fitfile.SaveMixture(result, folder, report.MixturePage(result)) }); err != nil {
		return err
	}
	if err := report.MixtureText(os.Stdout, result); err != nil {
		return err
	}
	fmt.Print(savedLine(folder))
	return command.Failed(result.Diagnostics.Failures)
}
