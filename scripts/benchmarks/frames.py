"""Time a fit from a frame against the command on a Parquet file. It needs the gevreg package, pandas and polars, and an idle machine."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from measure import heading, show, timed

import gevreg
from gevreg._process import program


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    settings = parser.parse_args()
    rng = np.random.default_rng(1)
    x = rng.normal(size=(settings.rows, 20))
    frame = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(20)])
    frame["y"] = rng.random(settings.rows) < -np.expm1(-np.exp(x @ np.linspace(-0.3, 0.3, 20) - 4))
    with tempfile.TemporaryDirectory() as name:
        table, out = Path(name, "rows.parquet"), Path(name, "fit")
        frame.to_parquet(table)
        ways: dict[str, Callable[[], object]] = {
            "the command, on Parquet": partial(timed, program(), "fit", "--data", table, "--formula", "y ~ .", "--out", out, "--overwrite")
        }
        for kind, data in {"pandas": frame, "polars": pl.from_pandas(frame), "Arrow": pa.table(frame)}.items():
            ways[kind] = partial(gevreg.fit, "y ~ .", data, progress=False)
        rounds = [[seconds(work) for work in ways.values()] for _ in range(settings.repeats)]  # in turn, so that a busy spell slows all
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    heading(f"{settings.rows:,} rows by 20 predictors", "From", "Median seconds", "Against the command")
    for way, median in zip(ways, medians, strict=True):
        show(way, f"{median:.2f}", f"{median / medians[0]:.2f}")


if __name__ == "__main__":
    main()
