"""Print the stability indexes that the script test of drift pins, for its tables old.csv and new.csv."""

import numpy as np
import pandas as pd

old, new = pd.read_csv("old.csv"), pd.read_csv("new.csv")


def index(before: pd.Series, after: pd.Series) -> float:
    shares = pd.concat([column.value_counts(normalize=True) for column in (before, after)], axis=1).fillna(0).clip(lower=1e-4)
    return float((shares.diff(axis=1) * np.log(shares).diff(axis=1)).iloc[:, 1].sum())


for name in ("x", "z"):
    breaks = np.quantile(old[name], np.arange(1, 10) / 10, method="inverted_cdf")
    print(name, index(*(pd.Series(np.where(t[name].isna(), -1, np.searchsorted(breaks, t[name]))) for t in (old, new))))
print("zone", index(old.zone, new.zone))
