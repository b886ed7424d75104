"""Time the whole gevreg mix process beside flexmix, and then on ten times the rows.

It needs Rscript with flexmix, and Linux or macOS for the measure of memory.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
ROWS, COLUMNS = 100_000, 5


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def write_rows(folder: Path, rows: int, components: int) -> Path:
    path = folder / f"{rows}-{components}.csv"
    with path.open("w") as out:
        subprocess.run([sys.executable, HERE / "mixture_rows.py", str(rows), "--components", str(components)], stdout=out, check=True)
    return path


def time_once(command: list[str]) -> Timing:
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Timing(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes)


def run_gevreg(program: str, data: Path, components: int) -> tuple[Timing, float]:
    """Return the medians over five seeds, and the lowest log-likelihood."""
    out, timings, likelihoods = data.with_suffix(".fit"), [], []
    command = [program, "mix", "--data", str(data), "--formula", "y ~ .", "--components", str(components), "--out", str(out), "--overwrite"]
    for seed in range(1, 6):
        timings.append(time_once([*command, "--seed", str(seed)]))
        likelihoods.append(json.loads((out / "model.json").read_text())["diagnostics"]["comparison"][-1]["value"])
    return Timing(*map(statistics.median, zip(*timings, strict=True))), min(likelihoods)


def compare_with_flexmix(data: Path, components: int, own: Timing) -> None:
    for start, flag in (("random coefficients", []), ("random labels", ["own"])):
        printed = subprocess.check_output(["Rscript", str(HERE / "flexmix.R"), str(data), str(components), "1", *flag], text=True)
        seconds, cpu_seconds, likelihood, iterations = map(float, printed.split())
        print(
            f"  flexmix from {start}: {seconds:.1f} s, log-likelihood {likelihood:.2f}, {iterations:.0f} iterations;",
            f"{seconds / own.seconds:.0f} times as long, {cpu_seconds / own.cpu_seconds:.0f} times the CPU",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gevreg", default="gevreg", help="the program")
    parser.add_argument("--no-flexmix", action="store_true", help="measure only the growth with the rows")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for components in (2, 3):
            print(f"{components} components")
            for rows in (ROWS, 10 * ROWS):
                data = write_rows(Path(folder), rows, components)
                own, likelihood = run_gevreg(options.gevreg, data, components)
                print(
                    f"  gevreg on {rows:,} rows: {own.seconds:.3f} s, {own.cpu_seconds:.3f} s of CPU, log-likelihood {likelihood:.2f};",
                    f"{own.megabytes:.0f} MB, of which the table is up to {8 * COLUMNS * rows / 1e6:.0f}",
                    flush=True,
                )
                if rows == ROWS and not options.no_flexmix:
                    compare_with_flexmix(data, components, own)


if __name__ == "__main__":
    main()
