"""Sample with CmdStan the GEV regression that gevreg has fitted, and print the timing as JSON.

CmdStan runs two chains with a dense metric, in anchored coordinates, from the posterior
mean. It is stopped after a limit in seconds; if it is still warming up by then, the ESS is null.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpyro.diagnostics import effective_sample_size

CHAINS, WARM_UP, DRAWS = 2, 400, 1000


def write_inputs(data: Path, outcome: str, summary: Path, folder: Path) -> None:
    """Rebuild the design from the names of gevreg's parameters: numeric columns and levels only."""
    means = pd.read_csv(summary, index_col="parameter")["mean"]
    table = pd.read_csv(data, sep=None, engine="python", dtype=str)
    columns, prior_sds = [], [10.0]
    for name in means.index[1:-1]:
        column, _, level = name.removesuffix("]").partition("[")
        columns.append((table[column] == level if level else table[column]).to_numpy(dtype=float))
        prior_sds.append(2.5 if level else 2.5 / columns[-1].std())
    x = np.column_stack(columns)
    event = table[outcome].str.lower().isin(["1", "yes", "true"]).to_numpy()
    slopes, xi = means.to_numpy()[1:-1], means["xi"]
    # The anchor is the mean of the rows, weighted by each one's information about the log hazard, which vanishes at a wall.
    each_z = np.maximum(1 - xi * (means["Intercept"] + x @ slopes), 1e-9)
    hazard = np.exp(np.clip(-np.log(each_z) / xi, -600, 6))
    anchor = np.average(x, axis=0, weights=hazard**2 / np.expm1(hazard))
    z, anchor = 1 - xi * (means["Intercept"] + anchor @ slopes), anchor - x.mean(axis=0)
    x -= x.mean(axis=0)
    inputs = {"d": len(prior_sds), "prior_sd": prior_sds, "shape_sd": 1, "anchor": anchor.tolist()}
    for suffix, rows in (("1", x[event]), ("0", x[~event])):
        distinct, counts = np.unique(rows, axis=0, return_counts=True)  # gevreg too counts identical rows once
        inputs[f"n{suffix}"], inputs[f"w{suffix}"] = len(counts), counts.tolist()
        inputs[f"x{suffix}"] = np.column_stack([np.ones(len(counts)), distinct]).tolist()
    (folder / "data.json").write_text(json.dumps(inputs))
    (folder / "start.json").write_text(json.dumps({"free": [-np.log(z) / xi, *(slopes / z)], "xi": [xi]}))


def run_cmdstan(program: Path, folder: Path, limit: float) -> tuple[float, list[pd.DataFrame]]:
    """Return the seconds, and each chain's iterations, warm-up included."""
    arguments = (
        f"sample num_warmup={WARM_UP} num_samples={DRAWS} save_warmup=1 algorithm=hmc metric=dense_e data file=data.json init=start.json"
    )
    began = time.perf_counter()
    chains = [
        subprocess.Popen(
            [program, *arguments.split(), "random", f"seed={c + 1}", "output", f"file={c}.csv"],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for c in range(CHAINS)
    ]
    for chain in chains:
        try:
            if chain.wait(max(0, began + limit - time.perf_counter())) != 0:
                raise SystemExit("CmdStan failed")
        except subprocess.TimeoutExpired:
            chain.kill()
    return time.perf_counter() - began, [pd.read_csv(folder / f"{c}.csv", comment="#").dropna() for c in range(CHAINS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="gev.stan, compiled")
    parser.add_argument("data", type=Path)
    parser.add_argument("outcome")
    parser.add_argument("summary", type=Path, help="gevreg's summary.csv")
    parser.add_argument("limit", type=float)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_inputs(options.data, options.outcome, options.summary, Path(name))
        seconds, chains = run_cmdstan(options.program.resolve(), Path(name), options.limit)
    reached, ess = min(len(chain) for chain in chains), None
    if reached >= WARM_UP + 50:
        draws = np.stack([chain.filter(regex=r"^(beta|xi)").to_numpy()[WARM_UP:reached] for chain in chains])
        ess = float(effective_sample_size(draws).min())
    print(json.dumps({"seconds": seconds, "iterations": reached, "ess": ess}))


if __name__ == "__main__":
    main()
