"""Repeat the experiment of Gong, Zhao and Zheng: pool Iris with Banknote, and estimate each source's share.

Both files are as the UCI repository has them, with no header. Each pool holds two species of Iris, which
are the two outcomes, and a random sample of banknotes. The script prints a table in Markdown, and plots
each method's objective by iteration. It needs matplotlib.
"""

import argparse
import csv
import io
import itertools
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import matplotlib
from matplotlib.figure import Figure

FLOWERS = 100
BANKNOTES = {"50/50": 100, "70/30": 43, "40/60": 150}
METHODS = {
    "The paper's bound": ["--method", "vb", "--bound", "upper"],
    "Lower bound": ["--method", "vb"],
    "Features": ["--membership", "features"],
}
# A share within this of the truth is a hit.
HIT = 0.05
NOT_CONVERGED = 3

Rows = list[list[str]]


@dataclass
class Outcome:
    share: float
    error: float
    accuracy: float
    converged: bool
    trace: list[float]


def read(path: Path) -> Rows:
    rows = [row for row in csv.reader(path.read_text().splitlines()) if row]
    if not rows or any(len(row) != 5 for row in rows):
        sys.exit(f"{path}: every line needs four numbers and a class")
    return rows


def pool(iris: Rows, banknote: Rows, species: tuple[str, str], banknotes: int, rng: random.Random) -> str:
    """Return a table whose first rows are the flowers."""
    event = rng.choice(species)
    rows = [[str(int(row[4] == event)), *row[:4]] for row in iris if row[4] in species]
    rows += [[row[4], *row[:4]] for row in rng.sample(banknote, banknotes)]
    return "y,a,b,c,d\n" + "".join(",".join(row) + "\n" for row in rows)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, NOT_CONVERGED):
        sys.exit(done.stderr)
    return done.stdout


def fit(program: str, data: Path, flags: list[str], seed: int) -> Outcome:
    """Match components to sources by the rows' agreement, never by which share is nearer the truth."""
    out = data.with_name("fit")
    run(program, "mix", "--data", data, "--formula", "y ~ .", "--priors", "plain", "--out", out, "--overwrite", "--seed", str(seed), *flags)
    found = [row["component"] for row in csv.DictReader(io.StringIO(run(program, "predict", "--fit", out, "--data", data)))]
    agreement = fmean((component == "1") == (i < FLOWERS) for i, component in enumerate(found))
    saved = json.loads((out / "model.json").read_text())
    share, diagnostics = saved["components"][0 if agreement >= 0.5 else 1]["weight"]["mean"], saved["diagnostics"]
    return Outcome(share, abs(share - FLOWERS / len(found)), max(agreement, 1 - agreement), diagnostics["converged"], diagnostics["trace"])


def print_table(results: dict[tuple[str, str], list[Outcome]]) -> None:
    print("| Method | Iris/Banknote | Converged | Iris share, mean | Error, mean (worst) | Hits | Row accuracy, mean (worst) |")
    print("|---|---|---|---|---|---|---|")
    for method, ratio in itertools.product(METHODS, BANKNOTES):
        outcomes = results[method, ratio]
        errors, accuracies = [o.error for o in outcomes], [o.accuracy for o in outcomes]
        print(
            f"| {method} | {ratio} | {fmean(o.converged for o in outcomes):.0%} | {fmean(o.share for o in outcomes):.3f}",
            f"| {fmean(errors):.3f} ({max(errors):.3f}) | {fmean(error <= HIT for error in errors):.0%}",
            f"| {fmean(accuracies):.3f} ({min(accuracies):.3f}) |",
        )


def plot(results: dict[tuple[str, str], list[Outcome]], path: Path) -> None:
    """Show the first 40 iterations of each panel's first three fits."""
    matplotlib.rcParams.update({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False, "svg.fonttype": "none"})
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    panels = figure.subplots(len(METHODS), len(BANKNOTES), sharex=True).flat
    for axes, (method, ratio) in zip(panels, itertools.product(METHODS, BANKNOTES), strict=True):
        for outcome in results[method, ratio][:3]:
            axes.plot(outcome.trace[:41], linewidth=1)
        axes.set_title(f"{method}, {ratio}")
    figure.supxlabel("iteration")
    figure.supylabel("objective, in nats")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iris", type=Path)
    parser.add_argument("banknote", type=Path)
    parser.add_argument("--seeds", type=int, default=20, help="for each ratio and each pair of species")
    parser.add_argument("--plot", type=Path, default=Path("bounds.svg"))
    parser.add_argument("--gevreg", default="gevreg", help="the program")
    options = parser.parse_args()
    iris, banknote = read(options.iris), read(options.banknote)
    names = [row[4] for row in iris]
    if [names.count(name) for name in set(names)] != [FLOWERS // 2] * 3:
        sys.exit(f"{options.iris}: expected 50 flowers of each of three species; give Iris first, then Banknote")
    pairs = list(itertools.combinations(sorted(set(names)), 2))
    results: dict[tuple[str, str], list[Outcome]] = {}
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "pool.csv"
        for seed, species, ratio in itertools.product(range(1, options.seeds + 1), pairs, BANKNOTES):
            data.write_text(pool(iris, banknote, species, BANKNOTES[ratio], random.Random(f"{seed} {species} {ratio}")))
            for method, flags in METHODS.items():
                results.setdefault((method, ratio), []).append(fit(options.gevreg, data, flags, seed))
    print_table(results)
    plot(results, options.plot)


if __name__ == "__main__":
    main()
