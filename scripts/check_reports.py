"""Make a report of each kind with the gevreg on PATH, and check it in Chromium at desktop and phone widths."""

import argparse
import math
import random
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

MARKUP = "<img src=x>"
WIDTHS = {"desktop": 1100, "phone": 375}
# For each report: the command, and plots that it must have.
REPORTS = {
    "wide": (
        ["fit", "--formula", "y ~ .", "--ess", "100", "--shape-sd", "0.1"],
        ["ξ against its prior", "The link's curve", "xi", MARKUP, "Calibration", "Lift"],
    ),
    "shards": (["fit", "--formula", "y ~ ns(income, 3)", "--method", "consensus", "--shards", "4"], ["income", "Lift"]),
    "held": (["fit", "--formula", "y ~ . - town", "--link", "logit", "--holdout", "0.3"], ["ROC curve", "Calibration"]),
    "validate": (
        [
            "validate",
            "--formula",
            "y ~ . - town",
            "--link",
            "cloglog",
            "--fold-by",
            "town",
            "--by",
            "town",
            "--cost-miss",
            "5",
            "--cost-alarm",
            "1",
        ],
        ["ROC curve", "Calibration"],
    ),
    "compare": (["compare", "--fit", "held", "--fit", "shards", "--data", "later.csv"], ["ROC curve", "Calibration of held"]),
    "evaluate": (["evaluate", "--fit", "held", "--data", "later.csv"], ["ROC curve", "Calibration"]),
    "drift": (["drift", "--fit", "wide", "--data", "later.csv"], []),
    "mixture": (["mix", "--formula", "y ~ . - town", "--method", "vb"], ["Trace", "Starts", "Calibration"]),
}
DRAWN_PLOTS = """() => [...document.querySelectorAll('.plot svg')]
    .filter(svg => svg.getBoundingClientRect().width > 150)
    .filter(svg => [...svg.querySelectorAll('path:not(.grid)')].some(path => path.getBBox().width > 10))
    .map(svg => svg.getAttribute('aria-label'))"""


def write_table(path: Path, seed: int, mean_income: float, towns: int) -> None:
    """With 131 towns, the table gives a GEV fit 134 parameters."""
    rng, lines = random.Random(seed), [f"y,{MARKUP},income,town"]
    for i in range(6000):
        x, income = rng.gauss(0, 1), rng.gauss(mean_income, 15_000)
        event = rng.random() < -math.expm1(-math.exp(-2 + x - (income - 50_000) / 30_000))
        lines.append(f"{event:d},{x:.3f},{income:.0f},<i>{i % towns}")
    path.write_text("\n".join(lines) + "\n")


def inspect(browser: Browser, report: Path, width: int, plots: list[str], screenshot: Path | None) -> list[str]:
    """List what is wrong with a report."""
    problems: list[str] = []
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.on("console", lambda message: problems.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: problems.append(f"error: {error}"))
    page.on("request", lambda request: None if request.url == report.as_uri() else problems.append(f"request: {request.url}"))
    page.goto(report.as_uri(), wait_until="networkidle")
    drawn = page.evaluate(DRAWN_PLOTS)
    problems += [f"no plot of {title}" for title in plots if title not in drawn]
    if len(drawn) != page.locator("figure").count():
        problems.append("a plot is empty")
    if page.locator("img, i, script").count():
        problems.append("a user's text became markup")
    verdict = page.locator("#verdict").bounding_box()
    assert verdict
    if verdict["y"] > 200:
        problems.append("the verdict is not first")
    if screenshot:
        page.screenshot(path=screenshot, full_page=True)
    for fold in page.locator("summary").all():
        fold.click()
    if page.evaluate("document.documentElement.scrollWidth") > width:
        problems.append("the page scrolls sideways")
    page.close()
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the table and the fits")
    parser.add_argument("--screenshots", type=Path)
    options = parser.parse_args()
    work, failed = options.work.resolve(), False
    write_table(work / "rows.csv", 1, 50_000, 131)
    write_table(work / "later.csv", 2, 40_000, 140)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (command, plots) in REPORTS.items():
            saves = command[0] in ("fit", "mix")
            report = work / name / "report.html" if saves else work / f"{name}.html"
            data = [] if "--data" in command else ["--data", "rows.csv"]
            output = ["--out", name] if saves else ["--report", report.name]
            done = subprocess.run(["gevreg", *command, *data, *output], cwd=work, stdout=subprocess.DEVNULL, check=False)
            if done.returncode not in (0, 3):  # a failed diagnostic, or drift, has its report too
                sys.exit(f"{name}: gevreg exited with {done.returncode}")
            for device, width in WIDTHS.items():
                screenshot = options.screenshots and options.screenshots / f"{name}-{device}.png"
                problems = inspect(browser, report, width, plots, screenshot)
                print(f"{name}, {device}: {'; '.join(problems) or 'ok'}")
                failed = failed or bool(problems)
    sys.exit(failed)


if __name__ == "__main__":
    main()
