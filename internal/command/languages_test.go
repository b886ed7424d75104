package command

import (
	"testing"

	"github.com/urfave/cli/v2"
)

func TestAdviceIsInTheCallersTerms(t *testing.T) {
	t.Parallel()
	flags := []cli.Flag{&cli.BoolFlag{Name: "overwrite"}}
	for _, name := range []string{"event", "na", "link", "prior-sd", "where", "decimal", "sheet", "exposure", "columns", "xi", "D"} {
		flags = append(flags, &cli.StringFlag{Name: name})
	}
	app := &cli.App{Commands: []*cli.Command{{Name: "fit", Flags: flags}}}
	for _, c := range []struct{ shell, python, r string }{
		{"say which with --event", "say which with event=", "say which with event ="},
		{"--event and weights", "event= and weights", "event = and weights"},
		{"Try --link\nlogit, a prior (--prior-sd 1), or --xi -0.5.", `Try link="logit", a prior (prior_sd=1), or xi=-0.5.`, `Try link = "logit", a prior (prior_sd = 1), or xi = -0.5.`},
		{"add --overwrite to it", "add overwrite=True to it", "add overwrite = TRUE to it"},
		{"add " + missingFlag("a=b's", "-999", "n k") + ".", `add na={"a=b's": ["-999", "n k"]}.`, `add na = list("a=b's" = c("-999", "n k")).`},
		{"with --where 'x > 0'. --where TRUE takes all", `with where="x > 0". where="TRUE" takes all`, `with where = "x > 0". where = "TRUE" takes all`},
		{"--decimal , or --decimal .", `decimal="," or decimal="."`, `decimal = "," or decimal = "."`},
		{"as in --sheet loans", `as in sheet="loans"`, `as in sheet = "loans"`},
		{"--exposure years in place of it", `exposure="years" in place of it`, `exposure = "years" in place of it`},
		{"--columns y,x1", `columns=["y", "x1"]`, `columns = c("y", "x1")`},
		{"choose one with -D", "choose one with properties=", "choose one with properties ="},
		{"or use gevreg fit --link logit", `or use fit() link="logit"`, `or use gevreg() link = "logit"`},
		{`"a --link b" in g[--link] --other`, `"a --link b" in g[--link] --other`, `"a --link b" in g[--link] --other`},
	} {
		for name, want := range map[string]string{"shell": c.shell, "python": c.python, "r": c.r} {
			if got := languages[name].reword(c.shell, app); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}
