"""Measure one core's limits, and how far from them each stage is on one core."""

import json
import os
import subprocess

from measure import HERE, Bench, heading, show, timed

ONE_CORE = {"GOMAXPROCS": "1"}
COEFFICIENTS, KEPT_BYTES = 21, 50  # of a row of `tall`, whose cells are kept in 20 bits
PILOTS, CHECKED, SCORED = 16, 64, 400  # the points at which a row is evaluated, under logit
EXP, LOG = 16, 12  # the kernels' multiplications
GRAM = COEFFICIENTS * (COEFFICIENTS + 1) // 2


def limits(bench: Bench) -> None:
    rows, program = bench.rows(10_000_000), bench.folder / "limits"
    data = bench.table("tall", rows)
    subprocess.run([os.environ.get("CC", "cc"), "-O2", "-march=native", "-o", program, HERE / "limits.c"], check=True)
    rates = json.loads(timed(program, data).printed)
    heading("One core's limits", "Work", "Billions a second")
    show("fused multiply-adds of float64", f"{rates['multiply_adds'] / 1e9:.1f}")
    for name, key in ("read from memory", "memory"), ("of fresh pages", "fresh"), ("read from a file in the page cache", "file"):
        show(f"bytes {name}", f"{rates[key] / 1e9:.1f}")

    spent = json.loads(timed(bench.folder / "stages", data, "logit", env=ONE_CORE).printed)
    bench.once("fit", data, "--link", "logit")
    scoring = bench.predict(data, env=ONE_CORE).seconds
    reading, scan = data.stat().st_size / rates["file"], rows * KEPT_BYTES / rates["memory"]
    stages = [
        ("parse and profile", spent.pop("Reading"), reading + rows * KEPT_BYTES / rates["fresh"], 0),
        ("sketch", spent.pop("Sketching"), scan, (2 + PILOTS) * (COEFFICIENTS + EXP + LOG) + GRAM),
        ("check, and the report's figures", spent.pop("Checking"), scan, (1 + CHECKED) * (COEFFICIENTS + EXP)),
        ("`predict`", scoring, reading, SCORED * (COEFFICIENTS + EXP)),
    ]
    heading(
        f"Stages, on one core: `tall`, {rows:,} rows, logit", "Stage", "Time", "Its bytes need", "Its multiply-adds need", "Times the limit"
    )
    for name, seconds, moving, for_each_row in stages:
        multiplying = rows * for_each_row / rates["multiply_adds"]
        show(name, f"{seconds:.2f} s", f"{moving:.3f} s", f"{multiplying:.2f} s", f"{seconds / max(moving, multiplying):.1f}")
    show("mode search and sampling, which make no pass", f"{sum(spent.values()):.2f} s", "", "", "")
