"""Time gevreg and NumPyro side by side on one numeric table, whose outcome comes first.

gevreg's rate is 1,000 divided by the seconds of its whole process. NumPyro's is its
smallest ESS divided by the seconds of warm-up and sampling: it is handed a start at the
posterior mean, and reading the file is not counted. Compiling is left out in two ways.
The usual one times a second call in the same process, but NumPyro compiles parts of
that again. The strict one also subtracts every span that JAX reports as compiling.
"""

import argparse
import csv
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpy.typing import NDArray
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import HMCECS, MCMC, NUTS, init_to_value

Array: TypeAlias = NDArray[np.float64]
PRIOR_SD = 100.0
CHAINS, WARM_UP, DRAWS = 2, 400, 1000
SUBSAMPLE, BLOCKS = 1000, 100


def run_gevreg(program: str, data: Path, link: str, method: str, seed: int, env: dict[str, str]) -> tuple[float, float, Array, Array]:
    """Return the seconds, the peak memory in MB, and the posterior means and sds."""
    with tempfile.TemporaryDirectory() as folder, data.open() as table:
        outcome = table.readline().split(",")[0]
        command = [program, "fit", "--data", str(data), "--formula", f"{outcome} ~ .", "--out", f"{folder}/fit"]
        command += ["--link", link, "--method", method, "--seed", str(seed)]
        for flag in ["--prior-sd", "--intercept-sd"] + ["--shape-sd"] * (link == "gev"):
            command += [flag, str(PRIOR_SD)]
        began = time.perf_counter()
        # GNU time measures the memory, as a child of this process would inherit its peak.
        done = subprocess.run(["time", "-f", "%M", *command], env=os.environ | env, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        rows = list(csv.DictReader(Path(folder, "fit", "summary.csv").read_text().splitlines()))
    means, sds = (np.array([float(row[key]) for row in rows]) for key in ("mean", "sd"))
    return seconds, int(done.stderr.split()[-1]) / 1024, means, sds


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
    parser.add_argument("--gevreg", default="gevreg")
    parser.add_argument("--link", choices=["gev", "logit"], default="gev")
    parser.add_argument("--method", required=True)
    parser.add_argument("--peer", choices=["nuts", "hmcecs"], required=True)
    parser.add_argument("--portable", action="store_true", help="also time gevreg with no vector kernels")
    options = parser.parse_args()
    numpyro.set_host_device_count(CHAINS)
    numpyro.enable_x64()

    runs = [run_gevreg(options.gevreg, options.data, options.link, options.method, seed, {}) for seed in range(1, 6)]
    seconds = statistics.median(run[0] for run in runs)
    _, _, means, sds = runs[0]
    print(f"gevreg {options.method}: {seconds:.2f} s (median of 5), {1000 / seconds:.0f} ESS/s, {max(run[1] for run in runs):.0f} MB")
    if options.portable:
        slow = run_gevreg(options.gevreg, options.data, options.link, options.method, 1, {"GODEBUG": "cpu.all=off"})[0]
        print(f"with no vector kernels: {slow:.2f} s, {slow / runs[0][0]:.1f} times as long with the same seed")

    table = np.loadtxt(options.data, delimiter=",", skiprows=1)
    peer_seconds, ess, peer_means = run_numpyro(options.peer, options.link, table, means)
    print(f"NumPyro {options.peer}: ESS {ess:.0f}; the means differ by at most {np.max(np.abs(peer_means - means) / sds):.2f} sds")
    for counting, taken in peer_seconds.items():
        print(f"  {counting}: {taken:.1f} s, {ess / taken:.0f} ESS/s, ratio {1000 / seconds / (ess / taken):.1f}")


if __name__ == "__main__":
    main()
