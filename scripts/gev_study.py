"""Repeat the simulation study of Wu and Qian (2017), and measure each combiner's error as the shards grow in number.

It prints two tables in Markdown, and draws gev-estimates.png and gev-combiners.png. It needs matplotlib, and the three
commands on the PATH.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from matplotlib.figure import Figure

TRUTH = {"Intercept": 1, "x1": 2, "x2": 3, "x3": 4, "xi": 2}
SYMBOLS = ["β₀", "β₁", "β₂", "β₃", "ξ"]
VAGUE = ["--priors=plain", "--prior-sd=100", "--intercept-sd=100", "--shape-sd=100"]
CHAIN = ["--iterations=1250", "--keep=0.8"]
CONSENSUS = ["--method=consensus", "--shards=12", *CHAIN]
SCHEMES = {"One machine": ["--method=mcmc", *CHAIN], "Consensus": [*CONSENSUS, "--no-correction"]}
LITERAL = ["--kernel=walk", "--init=zero"]
SAMPLERS: dict[str, list[str]] = {"step 0.005": [*LITERAL, "--step=0.005"], "step 0.1": [*LITERAL, "--step=0.1"], "gevreg's sampler": []}
METHODS = {f"{scheme}, {sampler}": a + b for sampler, b in SAMPLERS.items() for scheme, a in SCHEMES.items()}
METHODS["Consensus, corrected"] = CONSENSUS
METHODS["exact"] = []
COMBINERS = {rule: [f"--combine={rule}", "--no-correction"] for rule in ("covariance", "diagonal", "equal", "semiparametric")}
COMBINERS["corrected"] = []
SHARDS = [2, 4, 8, 12, 24, 48]
DIAGNOSTIC_FAILED = 3


@dataclass
class Fit:
    summary: list[dict[str, str]]
    seconds: float

    def column(self, name: str) -> list[float]:
        return [float(row[name]) for row in self.summary]

    def errors(self) -> list[float]:
        return [mean - true for mean, true in zip(self.column("mean"), TRUTH.values(), strict=True)]

    def covers(self) -> list[bool]:
        return [low <= true <= high for low, true, high in zip(self.column("q2.5"), TRUTH.values(), self.column("q97.5"), strict=True)]

    def sds_from(self, reference: "Fit") -> float:
        return max(abs(a - b) / sd for a, b, sd in zip(self.column("mean"), reference.column("mean"), reference.column("sd"), strict=True))


def fit(data: Path, seed: int, flags: list[str]) -> Fit:
    out, began = data.with_name("fit"), time.perf_counter()
    command = ["gevreg", "fit", f"--data={data}", "--formula=y ~ .", f"--out={out}", "--overwrite", f"--seed={seed}", *VAGUE, *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, DIAGNOSTIC_FAILED):
        sys.exit(f"{' '.join(command)}\n{done.stderr}")
    return Fit(list(csv.DictReader((out / "summary.csv").read_text().splitlines())), time.perf_counter() - began)


def combine(data: Path, seed: int, shards: int) -> dict[str, Fit]:
    """Sample the shards once, and combine the same draws in every way. A failed check is reported, and its answer counts."""
    records = subprocess.check_output(["gevmap", f"--shards={shards}", f"--seed={seed}", *CHAIN], input=data.read_text(), text=True)
    combined = {}
    for combiner, flags in COMBINERS.items():
        done = subprocess.run(["gevreduce", "--summary", *flags], input=records, capture_output=True, text=True)
        if done.returncode not in (0, DIAGNOSTIC_FAILED):
            sys.exit(done.stderr)
        if done.returncode:
            print(f"table {seed}, {shards} shards, {combiner}: {done.stderr}", end="", file=sys.stderr)
        combined[combiner] = Fit(list(csv.DictReader(done.stdout.splitlines())), 0)
    return combined


def print_methods(fits: dict[str, list[Fit]]) -> None:
    symbols = ", ".join(SYMBOLS)
    print(f"| Method | Bias of {symbols} | Root mean square error | Coverage | Sds from `exact` | Seconds |\n" + "|---" * 6 + "|")
    for method, found in fits.items():
        errors = list(zip(*(f.errors() for f in found), strict=True))
        bias = ", ".join(f"{fmean(e):.2f}".replace("-0.00", "0.00") for e in errors)
        rmse = ", ".join(f"{fmean(v * v for v in e) ** 0.5:.2f}" for e in errors)
        coverage = fmean(covered for f in found for covered in f.covers())
        distance = median(f.sds_from(exact) for f, exact in zip(found, fits["exact"], strict=True))
        print(f"| {method} | {bias} | {rmse} | {coverage:.0%} | {distance:.2f} | {median(f.seconds for f in found):.2f} |")


def plot_estimates(fits: dict[str, list[Fit]], path: Path) -> None:
    figure = Figure(figsize=(11, 5), layout="constrained")
    literal = [method for method in fits if "step" in method]
    groups = [literal, [method for method in fits if method not in literal]]
    for methods, panels in zip(groups, figure.subplots(2, len(TRUTH), sharey="row"), strict=True):
        for j, (panel, true) in enumerate(zip(panels, TRUTH.values(), strict=True)):
            panel.boxplot([[f.column("mean")[j] for f in fits[m]] for m in methods], orientation="horizontal", widths=0.6)
            panel.axvline(true, color="tab:blue", linestyle="--")
            panel.set(
                title=f"{SYMBOLS[j]} = {true}", yticks=range(1, len(methods) + 1), yticklabels=methods, ylim=(len(methods) + 0.6, 0.4)
            )
    figure.supxlabel("posterior mean")
    figure.savefig(path, dpi=90)


def report_combiners(distances: dict[tuple[str, int], list[float]], path: Path) -> None:
    print("\n| Combiner | " + " | ".join(f"S = {s}" for s in SHARDS) + " |\n" + "|---" * (len(SHARDS) + 1) + "|")
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    panel = figure.subplots()
    for combiner, marker in zip(COMBINERS, "os^xD", strict=True):
        medians = [median(distances[combiner, s]) for s in SHARDS]
        print(f"| `{combiner}` | " + " | ".join(f"{m:.2f}" for m in medians) + " |")
        panel.loglog(SHARDS, medians, marker=marker, label=combiner)
    panel.set(xlabel="shards", ylabel="largest error of a mean, in posterior sds", xticks=SHARDS, xticklabels=SHARDS)
    panel.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    panel.yaxis.set_major_formatter("{x:g}")
    panel.grid(alpha=0.3)
    panel.legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--combiner-tables", type=int, default=3, help="how many of the tables each combiner is tried on")
    parser.add_argument("--plots", type=Path, default=Path(), help="the folder for the plots")
    options = parser.parse_args()
    fits: dict[str, list[Fit]] = {method: [] for method in METHODS}
    distances: dict[tuple[str, int], list[float]] = {(combiner, s): [] for combiner in COMBINERS for s in SHARDS}
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "rows.csv")
        for seed in range(1, options.tables + 1):
            simulation = ["--rows=100000", "--coef=1,2,3,4", "--xi=2", f"--seed={seed}"]
            data.write_bytes(subprocess.check_output(["gevreg", "simulate", *simulation]))
            for method, flags in METHODS.items():
                fits[method].append(fit(data, seed, flags))
            for s in SHARDS if seed <= options.combiner_tables else []:
                for combiner, combined in combine(data, seed, s).items():
                    distances[combiner, s].append(combined.sds_from(fits["exact"][-1]))
    print_methods(fits)
    plot_estimates(fits, options.plots / "gev-estimates.png")
    report_combiners(distances, options.plots / "gev-combiners.png")


if __name__ == "__main__":
    main()
