"""Write rows from a mixture of two or three logistic regressions to standard output."""

import argparse
import sys

import numpy as np

COEFFICIENTS = np.array([[0.5, 3, -2, 1, 0], [-1, -2, 1, 3, 2], [1, 0, 3, -2, -3]])
SHARES = {1: [1.0], 2: [0.7, 0.3], 3: [0.5, 0.3, 0.2]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int)
    parser.add_argument("--components", type=int, choices=SHARES, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    x = np.round(rng.standard_normal((options.rows, 4)), 4)
    w = COEFFICIENTS[rng.choice(options.components, options.rows, p=SHARES[options.components])]
    y = rng.logistic(size=options.rows) < w[:, 0] + np.sum(w[:, 1:] * x, axis=1)
    print("y,x1,x2,x3,x4")
    np.savetxt(sys.stdout, np.column_stack([y, x]), fmt=["%d"] + ["%.4f"] * 4, delimiter=",")


if __name__ == "__main__":
    main()
