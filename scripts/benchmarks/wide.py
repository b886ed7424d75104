"""Measure what many parameters cost. Each row is the ratio of two fits that take turns, so that both meet the same machine."""

from pathlib import Path
from typing import NamedTuple

from measure import Bench, cost, heading, show, typical

LOGIT = ("--link", "logit")
ROWS, TALL_ROWS = 50_000, 1_000_000


class Fit(NamedTuple):
    data: Path
    flags: tuple[str, ...] = ()


def compare(bench: Bench, work: str, against: str, *fits: Fit) -> None:
    seeds = range(1, 2 if bench.quick else 4)
    turns = [[bench.once("fit", fit.data, *fit.flags, seed=seed) for fit in fits] for seed in seeds]
    own, base = (typical(runs) for runs in zip(*turns, strict=True))
    show(work, cost(own), f"{against}: {cost(base)}", f"{own.seconds / base.seconds:.1f}", f"{own.cpu_seconds / base.cpu_seconds:.1f}")


def wide(bench: Bench) -> None:
    """A tenth of the rows would leave too few events for so many parameters, so --quick drops the larger tables instead."""
    heading("Wide models", "Work", "Time and peak memory", "Against", "Times as long", "Times the CPU")
    data = bench.table("wide", ROWS)
    compare(bench, "`wide`, logit", "its first 10 columns", Fit(data, LOGIT), Fit(bench.table("wide-10", ROWS), LOGIT))
    compare(bench, "`wide`, the default link", "logit", Fit(data), Fit(data, LOGIT))
    if not bench.quick:
        data = bench.table("wide", 4 * ROWS)
        compare(bench, f"`wide`, {4 * ROWS:,} rows, the default link, with ξ estimated", "logit", Fit(data), Fit(data, LOGIT))
    many, few = bench.table("levels-200", ROWS), bench.table("levels-20", ROWS)
    for link, flags in ("logit", LOGIT), ("the default link", ()):
        compare(bench, f"{ROWS:,} rows, a factor of 200 levels, {link}", "20 levels", Fit(many, flags), Fit(few, flags))
    if not bench.quick:
        factor, plain = (Fit(bench.table(name, TALL_ROWS), LOGIT) for name in ("tall-levels", "tall"))
        compare(bench, f"`tall`, {TALL_ROWS:,} rows, a factor of 400 levels, logit", "no factor", factor, plain)
