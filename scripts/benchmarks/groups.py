"""Measure group-level effects beside glmmTMB, NumPyro and ridge regression. Each function prints one row of a table."""

import csv
import json
from collections.abc import Callable
from pathlib import Path

from measure import HERE, Bench, Run, cost, python, show, timed

COLUMNS = ("Work", "gevreg", "Its least ESS: globals, levels", "Peer", "Ratio", "Agreement")
LOGIT = ("--link", "logit")
AMAZON = ("resource", "manager", "dept", "title")
AMAZON_ALL = (*AMAZON, "rollup1", "rollup2", "family_desc", "family")
TALL_ROWS = 1_000_000


def bars(*groups: str) -> str:
    return " + ".join(f"(1 | {group})" for group in groups)


TALL = "y ~ " + " + ".join(f"x{j + 1}" for j in range(10)) + " + " + bars("a", "b")


def read(bench: Bench, name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((bench.fit / name).read_text().splitlines()))


def least_ess(bench: Bench) -> str:
    return ", ".join(f"{min(float(row['ess_bulk']) for row in read(bench, name)):,.0f}" for name in ("summary.csv", "levels.csv"))


def against_glmmtmb(bench: Bench, work: str, data: Path, formula: str) -> None:
    own = bench.gevreg("fit", data, *LOGIT, formula=formula)
    run = timed("Rscript", HERE / "peer_glmmtmb.R", data, formula)
    seconds, status, *sds = map(float, run.printed.split())
    peer = f"glmmTMB: {seconds:.1f} s, {run.megabytes:,.0f} MB" + ", not converged" * (status != 0)
    gap = f"its sds are up to {bench.largest_gap(sds, -len(sds)):.1f} posterior sds off"
    show(work, cost(own), least_ess(bench), peer, f"{seconds / own.seconds:.1f}", gap)


def insteval(bench: Bench) -> None:
    data = bench.folder / "insteval.csv"
    timed("Rscript", HERE / "insteval.R", data)
    against_glmmtmb(bench, "`insteval`", data, "y ~ service + " + bars("s", "d"))


def amazon(bench: Bench, data: Path) -> None:
    against_glmmtmb(bench, "`amazon`", data, "denied ~ " + bars(*AMAZON))


def nuts(bench: Bench, data: Path) -> None:
    own = bench.gevreg("fit", data, *LOGIT, formula="denied ~ " + bars(*AMAZON))
    peer = json.loads(python("peer_groups.py", "nuts", data, "denied", *AMAZON).printed)
    show(
        "`amazon`, to an ESS of 1,000",
        cost(own),
        least_ess(bench),
        f"NumPyro's NUTS: {peer['seconds']:.0f} s for an ESS of {peer['ess']:,.0f}",
        f"{peer['seconds'] * 1000 / peer['ess'] / own.seconds:.0f}",
        f"means within {bench.largest_gap(peer['means']):.2f} sds",
    )


def auc(bench: Bench, data: Path) -> None:
    own = bench.once("fit", data, *LOGIT, "--holdout", "0.3", formula="denied ~ " + bars(*AMAZON_ALL))
    scores = json.loads(timed(bench.folder / "gevreg", "evaluate", "--fit", bench.fit, "--json").printed)
    peer = json.loads(python("peer_groups.py", "ridge", data, "denied", *AMAZON_ALL).printed)
    if (scores["observations"], scores["observed_events"]) != (peer["rows"], peer["events"]):
        raise SystemExit("ridge regression was scored on other rows")
    work = "`amazon`, eight columns, 30% held out"
    show(work, f"AUC {scores['model']['auc']:.4f}; {cost(own)}", least_ess(bench), f"ridge: AUC {peer['auc']:.4f}", "", "")


def tall(bench: Bench) -> None:
    rows = bench.rows(TALL_ROWS)
    against_glmmtmb(bench, f"`crossed`, {rows:,} rows", bench.table("crossed", rows), TALL)


def scale(bench: Bench) -> None:
    def fit(rows: int) -> Run:
        return bench.gevreg("fit", bench.table("crossed", rows), *LOGIT, formula=TALL)

    rows = bench.rows(TALL_ROWS)
    tenth, whole = fit(rows // 10), fit(rows)
    peer = f"gevreg on a tenth of the rows and levels: {cost(tenth)}"
    show(f"`crossed`, {rows:,} rows", cost(whole), least_ess(bench), peer, f"{whole.seconds / tenth.seconds:.1f} times as long", "")


def sections(amazon_table: Path | None) -> dict[str, Callable[[Bench], None]]:
    """Name the rows. No registry has `amazon`, so its rows need a copy."""

    def given(row: Callable[[Bench, Path], None]) -> Callable[[Bench], None]:
        return lambda bench: row(bench, amazon_table) if amazon_table else show("`amazon`", "not run: give --amazon FILE", "", "", "", "")

    rows = {"insteval": insteval, "amazon": given(amazon), "nuts": given(nuts), "auc": given(auc), "tall": tall, "scale": scale}
    return {f"groups-{name}": row for name, row in rows.items()}
