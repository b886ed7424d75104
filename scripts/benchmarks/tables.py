"""Write one of the benchmarks' tables, as Parquet if the name ends in .parquet and otherwise as CSV."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
BATCH = 100_000
TALL_SLOPES = np.linspace(-0.25, 0.3, 20)
LEVEL_EFFECTS = np.linspace(-0.5, 0.5, 400)
COMPONENT_COEFFICIENTS = np.array([[0.5, 3, -2, 1, 0], [-1, -2, 1, 3, 2], [1, 0, 3, -2, -3]])


def frame(rng: np.random.Generator, p: Array, x: Array) -> pl.DataFrame:
    return pl.DataFrame({"y": (rng.random(len(p)) < p).astype(int)} | {f"x{j + 1}": column for j, column in enumerate(x.T)})


def logistic(eta: Array) -> Array:
    p: Array = 1 / (1 + np.exp(-eta))
    return p


def correlated(rng: np.random.Generator, n: int) -> Array:
    return np.round(0.8 * rng.standard_normal((n, len(TALL_SLOPES))) + 0.6 * rng.standard_normal((n, 1)), 5)


def tall(rng: np.random.Generator, n: int) -> pl.DataFrame:
    x = correlated(rng, n)
    return frame(rng, logistic(x @ TALL_SLOPES - 4.9), x)


def tall_200(rng: np.random.Generator, n: int) -> pl.DataFrame:
    """Only the first 20 columns have an effect, so the events are as many as in `tall`."""
    x = np.hstack([correlated(rng, n) for _ in range(10)])
    return frame(rng, logistic(x[:, : len(TALL_SLOPES)] @ TALL_SLOPES - 4.9), x)


def tall_gev(rng: np.random.Generator, n: int) -> pl.DataFrame:
    x, xi = correlated(rng, n), -0.1
    return frame(rng, -np.expm1(-(np.maximum(1 - xi * (x @ TALL_SLOPES - 4), 0) ** (-1 / xi))), x)


def tall_levels(rng: np.random.Generator, n: int) -> pl.DataFrame:
    x, level = correlated(rng, n), rng.integers(len(LEVEL_EFFECTS), size=n)
    return frame(rng, logistic(x @ TALL_SLOPES - 4.9 + LEVEL_EFFECTS[level]), x).with_columns(zone="z" + pl.Series(level).cast(pl.String))


def wide(columns: int, rng: np.random.Generator, n: int) -> pl.DataFrame:
    """The first columns of a table that has 100, so that every width has the same rows."""
    x = np.round(rng.standard_normal((n, 100)), 5)
    return frame(rng, logistic(-3.8 + 0.8 * x[:, 0] - 0.5 * x[:, 1]), x[:, :columns])


def wide_levels(levels: int, rng: np.random.Generator, n: int) -> pl.DataFrame:
    x, level = np.round(rng.standard_normal((n, 2)), 5), rng.integers(levels, size=n)
    eta = -3.85 + 0.8 * x[:, 0] - 0.5 * x[:, 1] + np.linspace(-0.5, 0.5, levels)[level]
    return frame(rng, logistic(eta), x).with_columns(zone="z" + pl.Series(level).cast(pl.String))


def crossed(rng: np.random.Generator, n: int) -> pl.DataFrame:
    """About 2% events, and two terms with 50 and 500 rows a level. Its levels grow with it, so it is made in one batch."""
    x, eta, labels = correlated(rng, n)[:, ::2], np.full(n, -4.5), {}
    for name, levels, sd in ("a", n // 50, 0.7), ("b", n // 500, 0.5):
        level = rng.integers(levels, size=n)
        eta += rng.normal(0, sd, levels)[level]
        labels[name] = name + pl.Series(level).cast(pl.String)
    return frame(rng, logistic(eta + x @ TALL_SLOPES[::2]), x).with_columns(**labels)


def mixture(shares: list[float], rng: np.random.Generator, n: int) -> pl.DataFrame:
    x, w = np.round(rng.standard_normal((n, 4)), 5), COMPONENT_COEFFICIENTS[rng.choice(len(shares), n, p=shares)]
    return frame(rng, logistic(w[:, 0] + np.sum(w[:, 1:] * x, axis=1)), x)


TABLES: dict[str, Callable[[np.random.Generator, int], pl.DataFrame]] = {
    "tall": tall,
    "tall-200": tall_200,
    "tall-gev": tall_gev,
    "tall-levels": tall_levels,
    "wide": partial(wide, 100),
    "wide-10": partial(wide, 10),
    "levels-20": partial(wide_levels, 20),
    "levels-200": partial(wide_levels, 200),
    "crossed": crossed,
    "mixture-2": partial(mixture, [0.7, 0.3]),
    "mixture-3": partial(mixture, [0.5, 0.3, 0.2]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("rows", type=int)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    rng, batch = np.random.default_rng(1), options.rows if options.table == "crossed" else BATCH
    rows = pl.concat(TABLES[options.table](rng, min(batch, options.rows - done)) for done in range(0, options.rows, batch))
    if options.out.suffix == ".parquet":
        rows.write_parquet(options.out, compression="snappy")
    else:
        rows.write_csv(options.out, float_precision=5)


if __name__ == "__main__":
    main()
