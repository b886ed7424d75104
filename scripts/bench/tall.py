"""Write the `tall` table to standard output: 20 correlated predictors and about 1% events."""

import argparse
import sys

import numpy as np

COLUMNS, BATCH = 20, 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int)
    parser.add_argument("--link", choices=["gev", "logit"], default="logit")
    options = parser.parse_args()
    rng = np.random.default_rng(1)
    slopes = np.linspace(-0.25, 0.3, COLUMNS)
    print(",".join(["y", *(f"x{j + 1}" for j in range(COLUMNS))]))
    for done in range(0, options.rows, BATCH):
        n = min(BATCH, options.rows - done)
        x = np.round(0.8 * rng.standard_normal((n, COLUMNS)) + 0.6 * rng.standard_normal((n, 1)), 5)
        if options.link == "logit":
            p = 1 / (1 + np.exp(4.9 - x @ slopes))
        else:  # xi = -0.1
            p = -np.expm1(-(np.maximum(1 + 0.1 * (x @ slopes - 4), 0) ** 10))
        np.savetxt(sys.stdout, np.column_stack([rng.random(n) < p, x]), fmt=["%d"] + ["%.5f"] * COLUMNS, delimiter=",")


if __name__ == "__main__":
    main()
