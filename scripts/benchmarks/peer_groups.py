"""Fit crossed intercepts with NumPyro's NUTS, or score them by ridge regression, and print the result as JSON."""

import argparse
import json
import time
from pathlib import Path

import jax
import numpy as np
import numpyro
import numpyro.distributions as dist
import polars as pl
from numpy.typing import NDArray
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import MCMC, NUTS
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

CHAINS, WARM_UP, DRAWS = 2, 400, 1000
INTERCEPT_SD, GROUP_SD = 10.0, 2.5
HOLDOUT, SEED = 0.3, 1


def nuts(y: NDArray[np.int64], groups: pl.DataFrame) -> dict[str, float | list[float]]:
    """Run a non-centred model in two chains side by side. The seconds include compiling, and leave out imports and reading."""
    numpyro.set_host_device_count(CHAINS)
    numpyro.enable_x64()
    levels = [np.unique(column.to_numpy(), return_inverse=True)[1] for column in groups]

    def model() -> None:
        eta = numpyro.sample("intercept", dist.Normal(0, INTERCEPT_SD))
        sds = numpyro.sample("sds", dist.HalfNormal(GROUP_SD).expand([len(levels)]))
        for term, level in enumerate(levels):
            eta += sds[term] * numpyro.sample(f"z{term}", dist.Normal().expand([int(level.max()) + 1]))[level]
        numpyro.sample("y", dist.Bernoulli(logits=eta), obs=y)

    began = time.perf_counter()
    sampler = MCMC(NUTS(model), num_warmup=WARM_UP, num_samples=DRAWS, num_chains=CHAINS, progress_bar=False)
    sampler.run(jax.random.PRNGKey(SEED))
    samples = sampler.get_samples(group_by_chain=True)
    draws = np.dstack([samples["intercept"], samples["sds"]])
    return {"seconds": time.perf_counter() - began, "ess": float(effective_sample_size(draws).min()), "means": draws.mean((0, 1)).tolist()}


def scramble(z: int) -> int:
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        z = (z ^ z >> shift) * factor % 2**64
    return z ^ z >> 31


def branch(seed: int, index: int) -> int:
    return scramble((scramble(seed) + (index + 1) * 0x9E3779B97F4A7C15) % 2**64)


def ridge(y: NDArray[np.int64], groups: pl.DataFrame) -> dict[str, float | list[float]]:
    """Choose the penalty by cross-validated AUC, and score the rows that gevreg holds out; see internal/base/seed."""
    held = np.array([branch(branch(SEED, -1), row) / 2**64 < HOLDOUT for row in range(len(y))])
    x = OneHotEncoder().fit_transform(groups.to_numpy())
    fit = LogisticRegressionCV(alphas=np.geomspace(0.1, 10, 9), l1_ratios=[0], scoring="roc_auc", max_iter=1000)
    scores = fit.fit(x[~held], y[~held]).decision_function(x[held])
    return {"auc": float(roc_auc_score(y[held], scores)), "rows": int(held.sum()), "events": int(y[held].sum())}


def main() -> None:
    peers = {"nuts": nuts, "ridge": ridge}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("data", type=Path)
    parser.add_argument("outcome")
    parser.add_argument("groups", nargs="+")
    options = parser.parse_args()
    rows = pl.read_csv(options.data, infer_schema=False)
    print(json.dumps(peers[options.peer](rows[options.outcome].cast(pl.Int64).to_numpy(), rows.select(options.groups))))


if __name__ == "__main__":
    main()
