"""Make tables, and time whole processes. It imports nothing large, since a child inherits its parent's peak memory."""

import csv
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: str


def timed(*command: str | Path, env: dict[str, str] | None = None) -> Run:
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | (env or {}))
    assert child.stdout
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes, printed)


def python(script: str, *arguments: str | Path) -> Run:
    return timed(sys.executable, HERE / script, *arguments)


def typical(runs: Sequence[Run]) -> Run:
    """Return the last run, with the median times and the largest peak."""
    seconds, cpu_seconds = statistics.median(r.seconds for r in runs), statistics.median(r.cpu_seconds for r in runs)
    return replace(runs[-1], seconds=seconds, cpu_seconds=cpu_seconds, megabytes=max(r.megabytes for r in runs))


@dataclass(frozen=True)
class Bench:
    """A folder that holds gevreg, the tables made so far, and the last fit."""

    folder: Path
    quick: bool

    @property
    def fit(self) -> Path:
        return self.folder / "fit"

    def rows(self, full: int) -> int:
        return full // 10 if self.quick else full

    def table(self, name: str, rows: int, suffix: str = "csv") -> Path:
        path, partial = self.folder / f"{name}-{rows}.{suffix}", self.folder / f"partial.{suffix}"
        if not path.exists():
            if name == "paper":
                partial.write_text(timed(self.folder / "gevreg", "simulate", "--rows", str(rows)).printed)
            else:
                python("tables.py", name, str(rows), partial)
            partial.rename(path)
            os.sync()  # writing back would slow the first runs
        with path.open("rb") as table:  # both sides find it in the page cache
            while table.read(1 << 20):
                pass
        return path

    def once(self, command: str, data: Path, *flags: str, formula: str = "y ~ .", seed: int = 1, env: dict[str, str] | None = None) -> Run:
        arguments: list[str | Path] = ["--data", data, "--formula", formula, "--out", self.fit, "--overwrite", "--seed", str(seed), *flags]
        return timed(self.folder / "gevreg", command, *arguments, env=env)

    def gevreg(self, command: str, data: Path, *flags: str, formula: str = "y ~ .", env: dict[str, str] | None = None) -> Run:
        seeds = range(1, 2 if self.quick else 4)
        return typical([self.once(command, data, *flags, formula=formula, seed=seed, env=env) for seed in seeds])

    def predict(self, data: Path, env: dict[str, str] | None = None) -> Run:
        arguments: list[str | Path] = ["--fit", self.fit, "--data", data, "--out", self.folder / "scores.csv", "--overwrite"]
        return timed(self.folder / "gevreg", "predict", *arguments, env=env)

    def sketches(self) -> int:
        return int(json.loads((self.fit / "model.json").read_text())["diagnostics"]["check"]["sketches"])

    def largest_gap(self, estimates: Sequence[float], first: int = 0) -> float:
        """Return the distance, in posterior sds, from the last fit's means, starting at a parameter."""
        rows = list(csv.DictReader((self.fit / "summary.csv").read_text().splitlines()))[first:]
        return max(abs(float(row["mean"]) - value) / float(row["sd"]) for row, value in zip(rows, estimates, strict=True))


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    show(*columns)
    print("|---" * len(columns) + "|")


def cost(run: Run) -> str:
    return f"{run.seconds:#.3g}".rstrip(".") + f" s, {run.megabytes:,.0f} MB"
