"""Sample one numeric CSV, whose outcome comes first, with NumPyro, and print the timings as JSON.

It starts at the posterior mean in gevreg's summary.csv, and reading the file is not counted.
Compiling is left out in two ways. The usual one times a second call in the same process, but
NumPyro compiles parts of that again. The strict one also subtracts every span that JAX reports
as compiling.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import polars as pl
from numpy.typing import NDArray
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import HMCECS, MCMC, NUTS, init_to_value

Array: TypeAlias = NDArray[np.float64]
PRIOR_SD = 100.0
CHAINS, WARM_UP, DRAWS = 2, 400, 1000
SUBSAMPLE, BLOCKS = 1000, 100


def log_likelihood(link: str, theta: jax.Array, x: jax.Array, y: jax.Array) -> jax.Array:
    eta = theta[0] + x @ theta[1 : 1 + x.shape[1]]
    if link == "logit":
        return -jax.nn.softplus(jnp.where(y == 1, -eta, eta))
    xi = theta[-1]
    z = 1 - xi * eta
    hazard = jnp.exp(jnp.minimum(-jnp.log(jnp.where(z > 0, z, 1)) / xi, 300))
    inside = jnp.where(y == 1, jnp.log(-jnp.expm1(-hazard)), -hazard)
    return jnp.where(z > 0, inside, jnp.where((y == 1) == (xi > 0), 0, -jnp.inf))


def make_model(link: str, table: Array, size: int, subsample: int | None) -> Callable[[], None]:
    x, y = jnp.asarray(table[:, 1:]), jnp.asarray(table[:, 0])

    def model() -> None:
        theta = jnp.asarray(numpyro.sample("theta", dist.Normal(0, PRIOR_SD).expand([size]).to_event(1)))
        if subsample is None:
            numpyro.factor("rows", log_likelihood(link, theta, x, y).sum())
            return
        with numpyro.plate("table", len(y), subsample_size=subsample) as rows:
            numpyro.factor("rows", log_likelihood(link, theta, x[rows], y[rows]))

    return model


def run_numpyro(peer: str, link: str, table: Array, start: Array) -> tuple[dict[str, float], float, Array]:
    """Return the seconds by each way of counting, the smallest ESS and the posterior means."""
    at = {"theta": jnp.asarray(start)}
    model = make_model(link, table, len(start), SUBSAMPLE if peer == "hmcecs" else None)
    nuts = NUTS(model, dense_mass=True, init_strategy=init_to_value(values=at))
    kernel = HMCECS(nuts, num_blocks=BLOCKS, proxy=HMCECS.taylor_proxy(at)) if peer == "hmcecs" else nuts
    sampler = MCMC(kernel, num_warmup=WARM_UP, num_samples=DRAWS, num_chains=CHAINS, progress_bar=False)

    compiling: list[tuple[float, float]] = []

    def note(event: str, start_time: float, end_time: float, **_: str | int) -> None:
        if event.startswith("/jax/core/compile/"):
            compiling.append((start_time, end_time))

    jax.monitoring.register_event_time_span_listener(note)
    seconds = {}
    for call in ("first call", "second call"):
        compiling.clear()
        began = time.time()
        sampler.run(jax.random.PRNGKey(1))
        draws = np.asarray(sampler.get_samples(group_by_chain=True)["theta"])
        seconds[call] = time.time() - began
    seconds["strict"] = seconds["second call"] - covered(compiling)
    return seconds, float(effective_sample_size(draws).min()), draws.mean(axis=(0, 1))


def covered(spans: list[tuple[float, float]]) -> float:
    """Return the length of the union of the spans, which can nest."""
    total, reached = 0.0, 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("summary", type=Path)
    parser.add_argument("link", choices=["gev", "logit"])
    parser.add_argument("sampler", choices=["nuts", "hmcecs"])
    options = parser.parse_args()
    numpyro.set_host_device_count(CHAINS)
    numpyro.enable_x64()
    table, start = pl.read_csv(options.data).to_numpy(order="c"), pl.read_csv(options.summary)["mean"].to_numpy()
    seconds, ess, means = run_numpyro(options.sampler, options.link, table, start)
    print(json.dumps({"seconds": seconds, "ess": ess, "means": means.tolist()}))


if __name__ == "__main__":
    main()
