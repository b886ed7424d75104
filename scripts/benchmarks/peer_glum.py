"""Read a numeric CSV with polars, and fit a logit with glum. The outcome comes first.

It prints, as JSON, the slopes and the seconds of reading and fitting. Starting Python and importing are not counted.
"""

import json
import sys
import time

import polars as pl
from glum import GeneralizedLinearRegressor


def main() -> None:
    began = time.perf_counter()
    table = pl.read_csv(sys.argv[1])
    y, x = table.drop_in_place(table.columns[0]).to_numpy(), table.to_numpy(order="fortran")
    del table
    model = GeneralizedLinearRegressor(family="binomial", alpha=0, solver="irls-ls", copy_X=False).fit(x, y)
    print(json.dumps({"seconds": time.perf_counter() - began, "slopes": model.coef_.tolist()}))


if __name__ == "__main__":
    main()
