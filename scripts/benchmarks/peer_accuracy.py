"""Fit simulated tables with gevreg and with CmdStan, and print how far the posteriors are apart.

CmdStan is given the rows and the numbers of the priors, and nothing of gevreg's answer.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from measure import heading, show, timed
from numpyro.diagnostics import effective_sample_size
from scipy import special
from tables import Array

LINKS = ("gev", "logit", "probit", "cloglog", "loglog")
ROWS, CHAINS, WARM_UP, DRAWS, SEEDS = 15_000, 2, 400, 1500, (1, 2, 3)


@dataclass(frozen=True)
class Case:
    title: str
    link: str
    intercept: float
    xi: float = 0
    priors: str = "hazard"
    non_events_kept: float = 1
    most_trials: int = 1
    exposure: bool = False


CASES = (
    Case("GEV, ξ = −0.1", "gev", -3, -0.1),
    Case("GEV, ξ = 0.2, `--priors plain`", "gev", -5, 0.2, priors="plain"),
    Case("GEV, a tenth of the non-events kept", "gev", -4, -0.1, non_events_kept=0.1),
    Case("logit, with trials", "logit", -5, most_trials=5),
    Case("probit", "probit", -2.5),
    Case("cloglog, with exposure", "cloglog", -4, exposure=True),
    Case("loglog", "loglog", -1.8),
)


def probability(case: Case, eta: Array) -> Array:
    if case.link == "gev":
        eta = -np.log(np.maximum(1 - case.xi * eta, 1e-20)) / case.xi
    others = {"logit": special.expit(eta), "probit": special.ndtr(eta), "loglog": np.exp(-np.exp(-eta))}
    p: Array = others.get(case.link, -np.expm1(-np.exp(eta)))
    return p


def simulate(case: Case, rng: np.random.Generator) -> pd.DataFrame:
    """Return rows with two correlated predictors, a skewed one and a text column."""
    n = round(ROWS / case.non_events_kept)
    x1 = rng.standard_normal(n)
    table = pd.DataFrame({"x1": x1, "x2": 0.6 * x1 + 0.8 * rng.standard_normal(n), "x3": rng.gamma(2, 1, n)}).round(5)
    table["zone"] = rng.choice(["a", "b", "c"], n, p=[0.6, 0.3, 0.1])
    table["trials"] = rng.integers(1, case.most_trials + 1, n)
    table["years"] = rng.uniform(0.1, 2, n).round(3) if case.exposure else 1
    eta = case.intercept + table[["x1", "x2", "x3"]].to_numpy() @ [0.6, -0.4, 0.1] + 0.4 * (table["zone"] == "c").to_numpy()
    table["y"] = rng.binomial(table["trials"], 1 - (1 - probability(case, eta)) ** table["years"])
    return table[(table["y"] > 0) | (rng.random(n) < case.non_events_kept)]


def fit_gevreg(gevreg: Path, case: Case, folder: Path, seed: int) -> pd.DataFrame:
    flags = [f"--link={case.link}", f"--priors={case.priors}", f"--non-events-kept={case.non_events_kept}", f"--seed={seed}"]
    flags += ["--trials=trials"] * (case.most_trials > 1) + ["--exposure=years"] * case.exposure
    formula = "y ~ x1 + x2 + x3 + zone"
    timed(gevreg, "fit", "--data", folder / "rows.csv", "--formula", formula, "--out", folder / "fit", "--overwrite", *flags)
    return pd.read_csv(folder / "fit" / "summary.csv")


def fit_stan(program: Path, case: Case, table: pd.DataFrame, folder: Path) -> Array:
    """Return the draws, by chain, draw and parameter, under the priors of the last fit."""
    model = json.loads((folder / "fit" / "model.json").read_text())["model"]
    family, x = model["family"], np.column_stack([table[["x1", "x2", "x3"]], table["zone"] == "b", table["zone"] == "c"])
    inputs = {
        "n": len(x),
        "d": x.shape[1],
        "x": x.tolist(),
        "events": table["y"].tolist(),
        "trials": table["trials"].tolist(),
        "exposure": table["years"].tolist(),
        "link": 1 + LINKS.index(case.link),
        "non_events_kept": case.non_events_kept,
        "center": [slope["center"] for slope in model["slopes"]],
        "slope_sd": [slope["prior_sd"] for slope in model["slopes"]],
        "intercept_sd": family["intercept_sd"],
        "shape_sd": family["shape_sd"],
        "h0": family.get("log_hazard", 0),
        "logistic_shape": int(case.priors == "hazard"),
    }
    (folder / "data.json").write_text(json.dumps(inputs))
    (folder / "start.json").write_text(json.dumps({"level": -1.5, "tangent": [0.01] * x.shape[1], "shape": 0.01}))
    sample = f"sample num_chains={CHAINS} num_warmup={WARM_UP} num_samples={DRAWS} algorithm=hmc metric=dense_e"
    files = "data file=data.json init=start.json random seed=1 output file=stan.csv"
    subprocess.run([program, *sample.split(), *files.split()], cwd=folder, capture_output=True, check=True)
    names = ["intercept", *(f"slopes.{j + 1}" for j in range(x.shape[1])), *["shape"] * (case.link == "gev")]
    return np.stack([pd.read_csv(folder / f"stan_{c + 1}.csv", comment="#")[names].to_numpy() for c in range(CHAINS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gevreg", type=Path)
    parser.add_argument("program", type=Path, help="reference.stan, compiled")
    options = parser.parse_args()
    heading("Accuracy", "Model", "Events", "Largest gap of a mean, in sds", "Ratio of sds", "CmdStan's least ESS")
    for number, case in enumerate(CASES):
        with tempfile.TemporaryDirectory() as name:
            folder, table = Path(name), simulate(case, np.random.default_rng(number))
            table.to_csv(folder / "rows.csv", index=False)
            fits = [fit_gevreg(options.gevreg, case, folder, seed) for seed in SEEDS]
            draws = fit_stan(options.program.resolve(), case, table, folder)
        mean, sd = draws.mean(axis=(0, 1)), draws.std(axis=(0, 1))
        gaps, ratios = [np.abs(fit["mean"] - mean) / sd for fit in fits], [fit["sd"] / sd for fit in fits]
        spread = f"{np.min(ratios):.2f} to {np.max(ratios):.2f}"
        show(case.title, f"{table['y'].sum():,}", f"{np.max(gaps):.2f}", spread, f"{effective_sample_size(draws).min():,.0f}")


if __name__ == "__main__":
    main()
