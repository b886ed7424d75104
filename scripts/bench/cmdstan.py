"""Time gevreg and CmdStan side by side on a GEV regression, to an ESS of 1,000.

CmdStan runs two chains with a dense metric, in anchored coordinates, from the posterior
mean. Compiling is not counted. It is stopped at --patience times gevreg's time; if it is
still warming up by then, that multiple is a lower bound on the ratio.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpyro.diagnostics import effective_sample_size

CHAINS, WARM_UP, DRAWS = 2, 400, 1000


def run_gevreg(program: str, data: Path, formula: str, folder: Path, seed: int) -> float:
    began = time.perf_counter()
    command = [program, "fit", "--data", str(data), "--formula", formula, "--out", str(folder / "fit")]
    subprocess.run([*command, "--seed", str(seed), "--overwrite"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def write_inputs(data: Path, outcome: str, folder: Path) -> None:
    """Rebuild the design from the names of gevreg's parameters: numeric columns and levels only."""
    means = pd.read_csv(folder / "fit" / "summary.csv", index_col="parameter")["mean"]
    table = pd.read_csv(data, sep=None, engine="python", dtype=str)
    columns, prior_sds = [], [10.0]
    for name in means.index[1:-1]:
        column, _, level = name.removesuffix("]").partition("[")
        columns.append((table[column] == level if level else table[column]).to_numpy(dtype=float))
        prior_sds.append(2.5 if level else 2.5 / columns[-1].std())
    x = np.column_stack(columns)
    event = table[outcome].str.lower().isin(["1", "yes", "true"]).to_numpy()
    slopes, xi = means.to_numpy()[1:-1], means["xi"]
    z = 1 - xi * (means["Intercept"] + x[event].mean(axis=0) @ slopes)
    x -= x.mean(axis=0)
    inputs = {"link": 1, "d": len(prior_sds), "prior_sd": prior_sds, "shape_sd": 1, "anchor": x[event].mean(axis=0).tolist()}
    for suffix, rows in (("1", x[event]), ("0", x[~event])):
        distinct, counts = np.unique(rows, axis=0, return_counts=True)  # gevreg too counts identical rows once
        inputs[f"n{suffix}"], inputs[f"w{suffix}"], inputs[f"offset{suffix}"] = len(counts), counts.tolist(), [0] * len(counts)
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
    parser.add_argument("data", type=Path)
    parser.add_argument("formula")
    parser.add_argument("--gevreg", default="gevreg")
    parser.add_argument("--model", type=Path, default=Path(__file__).with_name("gev.stan"), help="a Stan program, or one already compiled")
    parser.add_argument("--patience", type=float, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), options.model.resolve()
        if program.suffix == ".stan":
            program = Path(shutil.copy(program, folder)).with_suffix("")
            subprocess.run(["make", "-s", "-C", os.environ["CMDSTAN"], program], check=True, stdout=subprocess.DEVNULL)
        ours = statistics.median(run_gevreg(options.gevreg, options.data, options.formula, folder, seed) for seed in (1, 2, 3))
        print(f"gevreg: {ours:.2f} s (median of 3)")
        write_inputs(options.data, options.formula.split("~")[0].strip(), folder)
        seconds, chains = run_cmdstan(program, folder, options.patience * ours)
    reached = min(len(chain) for chain in chains)
    if reached < WARM_UP + 50:
        print(f"CmdStan: stopped after {seconds:.0f} s, at iteration {reached} of {WARM_UP} + {DRAWS}; ratio: over {seconds / ours:.0f}")
        return
    ess = effective_sample_size(np.stack([chain.filter(regex=r"^(beta|xi)").to_numpy()[WARM_UP:reached] for chain in chains])).min()
    print(f"CmdStan: {seconds:.0f} s for an ESS of {ess:.0f}; ratio, scaled to 1,000: {seconds * 1000 / ess / ours:.0f}")


if __name__ == "__main__":
    main()
