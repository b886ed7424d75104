"""Measure gevreg beside its peers, and print the tables of docs/performance.md. Start it with scripts/bench."""

import argparse
import json
import os
import platform
import re
import shutil
import statistics
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import groups
from limits import ONE_CORE, limits
from measure import HERE, Bench, cost, heading, python, show, timed, typical
from wide import wide

LOGIT = ("--link", "logit")
PLAIN = "--priors=plain"  # as the peers' models have
MILLION = 1_000_000


def glum(bench: Bench) -> None:
    rows = bench.rows(10 * MILLION)
    columns = ("Program", "Mean time and peak memory", "Times as fast as glum", "Seeds with a second sketch", "Slopes")
    heading(f"Against a point estimate, on {rows:,} rows", *columns)
    data = bench.table("tall", rows)
    runs = [python("peer_glum.py", data) for _ in range(1 if bench.quick else 2)]
    peer = min((json.loads(run.printed) for run in runs), key=lambda found: found["seconds"])
    show("polars + glum, logit", f"{peer['seconds']:.1f} s, {min(run.megabytes for run in runs):,.0f} MB", "", "", "")
    for name, table, flags in ("logit", "tall", LOGIT), ("GEV with ξ estimated", "tall-gev", ()):
        data, runs, again = bench.table(table, rows), [], 0
        for seed in range(1, 2 if bench.quick else 6):
            runs.append(bench.once("fit", data, *flags, seed=seed))
            again += bench.sketches() > 1
        own = replace(typical(runs), seconds=statistics.mean(run.seconds for run in runs))  # a median would hide a second sketch
        slopes = f"within {bench.largest_gap(peer['slopes'], 1):.2f} sds of glum's" if flags else ""
        show(f"gevreg, {name}", cost(own), f"{peer['seconds'] / own.seconds:.1f}", f"{again} of {len(runs)}", slopes)


def scale(bench: Bench) -> None:
    rows = bench.rows(MILLION)
    heading("Scale", f"Change from `tall`, {rows:,} rows, logit", "Time and peak memory", "Times as long", "Times the memory")
    data = bench.table("tall", rows)
    base = bench.gevreg("fit", data, *LOGIT)
    show("none", cost(base), "", "")
    changes = {
        "`predict` on the same rows": typical([bench.predict(data) for _ in range(3)]),
        "one core": bench.gevreg("fit", data, *LOGIT, env=ONE_CORE),
        "no vector kernels": bench.once("fit", data, *LOGIT, env={"GODEBUG": "cpu.all=off"}),
        "Parquet, with Snappy": bench.gevreg("fit", bench.table("tall", rows, "parquet"), *LOGIT),
    }
    if not bench.quick:  # on a tenth of the rows, a level or a column has a few events and takes far longer
        changes["a text column of 400 levels as well"] = bench.once("fit", bench.table("tall-levels", rows), *LOGIT)
        changes["ten times the columns"] = bench.once("fit", bench.table("tall-200", rows), *LOGIT)
    data = bench.table("tall", 10 * rows)
    changes["ten times the rows"] = bench.gevreg("fit", data, *LOGIT)
    held, budget = (bench.fit / "summary.csv").read_text(), "150MB" if bench.quick else "400MB"
    changes[f"ten times the rows, with `--memory {budget}`"] = bench.gevreg("fit", data, *LOGIT, "--memory", budget)
    if (bench.fit / "summary.csv").read_text() != held:
        raise SystemExit("spilling changed summary.csv")
    for change, run in changes.items():
        show(change, cost(run), f"{run.seconds / base.seconds:.2f}", f"{run.megabytes / base.megabytes:.1f}")


def numpyro(bench: Bench) -> None:
    columns = ("Table", "Method", "gevreg", "Peer", "Its whole run", "Its ESS a second", "Ratio", "Ratio, strict", "Means differ by")
    heading("Against NumPyro", *columns)
    cases = [
        ("paper", 100_000, "gev", "exact", "hmcecs"),
        ("paper", 100_000, "gev", "mcmc", "nuts"),
        ("tall", MILLION, "logit", "exact", "hmcecs"),
    ]
    for name, rows, link, method, sampler in cases[: 1 if bench.quick else None]:
        data, vague = bench.table(name, rows), [PLAIN, "--prior-sd=100", "--intercept-sd=100"] + ["--shape-sd=100"] * (link == "gev")
        own = bench.gevreg("fit", data, "--link", link, "--method", method, *vague)
        run = python("peer_numpyro.py", data, bench.fit / "summary.csv", link, sampler)
        peer = json.loads(run.printed)
        rate, strict = (peer["ess"] / peer["seconds"][counting] for counting in ("second call", "strict"))
        whole = f"{run.seconds - peer['seconds']['second call']:.0f} s, {run.megabytes:,.0f} MB"
        ratios = (f"{1000 / own.seconds / r:.1f}" for r in (rate, strict))
        show(
            f"`{name}`",
            f"`{method}`",
            cost(own),
            sampler.upper(),
            whole,
            f"{rate:.0f}",
            *ratios,
            f"{bench.largest_gap(peer['means']):.2f} sds",
        )


def compiled(bench: Bench, name: str) -> Path:
    program = Path(shutil.copy2(HERE / name, bench.folder)).with_suffix("")
    timed("make", "--silent", "-C", os.environ["CMDSTAN"], program)
    return program


def accuracy(bench: Bench) -> None:
    print(python("peer_accuracy.py", bench.folder / "gevreg", compiled(bench, "reference.stan")).printed, end="")


def cmdstan(bench: Bench, tables: list[list[str]], patience: float) -> None:
    heading("Against CmdStan, to an ESS of 1,000", "Table", "gevreg", "CmdStan", "Ratio")
    program = compiled(bench, "gev.stan")
    for path, formula in tables or [[str(bench.table("paper", bench.rows(100_000))), "y ~ ."]]:
        own, outcome = bench.gevreg("fit", Path(path), PLAIN, formula=formula), formula.split("~")[0].strip()
        peer = json.loads(python("peer_cmdstan.py", program, path, outcome, bench.fit / "summary.csv", str(patience * own.seconds)).printed)
        seconds, ess, name = peer["seconds"], peer["ess"], f"`{Path(path).name.split('.')[0]}`"
        if ess is None:
            show(
                name,
                cost(own),
                f"stopped after {seconds:.0f} s, at warm-up iteration {peer['iterations']}",
                f"over {seconds / own.seconds:.0f}",
            )
        else:
            show(name, cost(own), f"{seconds:.0f} s for an ESS of {ess:,.0f}", f"{seconds * 1000 / ess / own.seconds:.0f}")


def flexmix(bench: Bench) -> None:
    rows = bench.rows(100_000)
    columns = (
        "Components",
        "gevreg",
        "On ten times the rows",
        "flexmix's start",
        "flexmix",
        "Ratio",
        "gevreg's log-likelihood is higher by",
    )
    heading(f"Against flexmix, on {rows:,} rows", *columns)
    for components in ("2", "3"):
        larger = bench.gevreg("mix", bench.table(f"mixture-{components}", 10 * rows), "--components", components)
        data = bench.table(f"mixture-{components}", rows)
        own = bench.gevreg("mix", data, "--components", components)
        likelihood = json.loads((bench.fit / "model.json").read_text())["diagnostics"]["comparison"][-1]["value"]
        for start, flag in (("random coefficients", []), ("random labels", ["own"])):
            seconds, _, reached, _ = map(float, timed("Rscript", HERE / "peer_flexmix.R", data, components, "1", *flag).printed.split())
            show(
                components,
                cost(own),
                cost(larger),
                start,
                f"{seconds:.1f} s",
                f"{seconds / own.seconds:.0f}",
                f"{likelihood - reached:,.1f}",
            )


def describe(bench: Bench, sections: list[str]) -> None:
    cpu = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpu.read_text()) if cpu.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    programs = [timed(bench.folder / "gevreg", "--version").printed.strip()]
    programs += [f"{name} {version(name)}" for name in ("polars", "glum", "numpyro", "jax")]
    if {"cmdstan", "accuracy"} & set(sections):
        programs.append(timed(Path(os.environ["CMDSTAN"], "bin", "stanc"), "--version").printed.strip())
    if "flexmix" in sections:
        programs.append(timed("Rscript", "-e", 'cat("flexmix", format(packageVersion("flexmix")))').printed)
    if set(groups.sections(None)) & set(sections):
        programs.append(timed("Rscript", "-e", 'cat("glmmTMB", format(packageVersion("glmmTMB")))').printed)
    print(f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB; {'; '.join(programs)}.")


def main() -> None:
    runners = {"glum": glum, "scale": scale, "limits": limits, "numpyro": numpyro, "flexmix": flexmix, "accuracy": accuracy}
    runners["cmdstan"] = lambda bench: cmdstan(bench, options.table, options.patience)
    runners["wide"] = wide
    names = [*runners, "groups", *groups.sections(None)]
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measure gevreg beside its peers, and print the tables in Markdown.")
    parser.add_argument("--folder", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("sections", nargs="*", help=f"some of {', '.join(names)}; all by default")
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows and one seed, and of NumPyro only HMCECS on paper")
    parser.add_argument("--table", nargs=2, action="append", metavar=("FILE", "FORMULA"), help="for cmdstan, in place of paper; can repeat")
    parser.add_argument("--patience", type=float, default=1000, help="stop CmdStan at this many times gevreg's time")
    parser.add_argument("--amazon", type=Path, metavar="FILE", help="for groups: the Employee Access table; see docs/groups.md")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(names):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(names)}")
    bench, sections = Bench(options.folder, options.quick), options.sections or [*runners, "groups"]
    rows = {name: row for name, row in groups.sections(options.amazon).items() if {name, "groups"} & set(sections)}
    describe(bench, [*sections, *rows])
    for section in sections:
        if section in runners:
            runners[section](bench)
    if rows:
        heading("Group-level effects", *groups.COLUMNS)
    for row in rows.values():
        row(bench)


if __name__ == "__main__":
    main()
