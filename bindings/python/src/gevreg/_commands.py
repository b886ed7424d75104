"""The commands that start from a table."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import pyarrow.csv

from gevreg._fit import NAME, Fit, Validation, load, read
from gevreg._frames import Data, Frame, Source, as_frame
from gevreg._notices import DiagnosticWarning, announce, refusal, warn
from gevreg._options import (
    CompareOptions,
    DemoOptions,
    FitOptions,
    Location,
    MixOptions,
    Reading,
    SimulateOptions,
    SpecOptions,
    ValidateOptions,
    keywords,
    located,
)
from gevreg._process import Workspace, workspace
from gevreg._result import Result


@keywords
def fit(formula: str | None = None, data: Data | None = None, *, like: Fit | Location | None = None, **options: Unpack[FitOptions]) -> Fit:
    """Fit a regression, such as "default ~ ns(age, 4) + (1 | branch)", to a pandas or polars frame, an Arrow table, or paths.

    link is "gev" by default. holdout keeps a share of the rows out, for Fit.evaluate(). event names the outcome's value that is the
    event. like takes the formula, and every setting that is not given, from another fit. out also saves the fit.

    Bad input raises GevregError. If a diagnostic fails there is a DiagnosticWarning, and the fit is still returned.
    `gevreg help fit` describes every option.
    """
    return fitted("fit", table(formula, data), {"formula": formula, **options}, like)


@keywords
def mix(formula: str, data: Data, **options: Unpack[MixOptions]) -> Fit:
    """Fit a mixture of logistic regressions, for a table that pools unlike populations. components="auto" chooses their number."""
    return fitted("mix", table(formula, data), {"formula": formula, **options})


@keywords
def demo(**options: Unpack[DemoOptions]) -> Fit:
    """Simulate the table of Wu and Qian (2017), and fit it. The fit prints the truth beside the estimates."""
    return fitted("demo", Source(), options)


def table(formula: object, data: Data | None) -> Source:
    if data is None or not isinstance(formula, str | None):
        raise TypeError('give the formula and then the data, as in fit("y ~ x", frame)')
    return Source(data)


def fitted(command: str, source: Source, options: Mapping[str, Any], like: Fit | Location | None = None) -> Fit:
    out = options.get("out")
    with workspace() as space:
        reply = space.run([command, *likeness(space, like), *([] if out else ["--out", NAME])], source, options)
        made = Fit(read(out, source)._files if out else space.take(NAME), reply, source)
    announce(reply.notices)
    return made


def likeness(space: Workspace, like: Fit | Location | None) -> list[str]:
    if isinstance(like, Fit):
        like._put(space, "the earlier fit")
        return ["--like", "the earlier fit"]
    return [] if like is None else ["--like", located(like)]


@keywords
def validate(
    formula: str | None = None, data: Data | None = None, *, like: Fit | Location | None = None, **options: Unpack[ValidateOptions]
) -> Validation:
    """Cross-validate a regression. It takes the options of fit().

    fold_by keeps the rows that share a column's value in one fold, and fold_after fits the past and tests the future.
    out also fits all the rows, and saves that fit.
    """
    source = table(formula, data)
    with workspace() as space:
        reply = space.run(["validate", *likeness(space, like)], source, {"formula": formula, **options})
    result = Validation(reply, source.kind)
    if out := options.get("out"):
        result.fit = read(out, source)
    announce(list(dict.fromkeys(reply.notices + (result.fit.notices if result.fit else []))))
    if reply.alarm and all(notice.kind != "failure" for notice in reply.notices):
        warn(reply.alarm, DiagnosticWarning)
    return result


@keywords
def compare(
    fits: Sequence[Fit | Location] | Mapping[str, Fit | Location], data: Data | None = None, **options: Unpack[CompareOptions]
) -> Result:
    """Say which of several fits predicts best, on the rows that none was fitted to. A mapping names them; a list has "fit 1", "fit 2"."""
    named = fits if isinstance(fits, Mapping) else {f"fit {i + 1}": one for i, one in enumerate(fits)}
    # The program names each fit by its folder.
    folders = {re.sub(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|^$', "_", str(name)[:60]): name for name in named}
    if len(named) < 2 or len({folder.casefold() for folder in folders}) < len(named):
        raise refusal("invalid-option", "a comparison needs two or more fits, whose names differ in more than case and punctuation")
    loaded = [one if isinstance(one, Fit) else load(one) for one in named.values()]
    source = next((one for one in loaded if one._source), loaded[0])._table(data)
    with workspace() as space:
        for folder, one in zip(folders, loaded, strict=True):
            one._put(space, folder)
        reply = space.run(["compare"], source, {"fit": list(folders), **options})
    for standing in reply.result["fits"]:
        standing["fit"] = folders[standing["fit"]]
    reply.result["best"] = folders.get(reply.result["best"])
    announce(reply.notices)
    return Result(reply, source.kind or loaded[0]._kind)


@keywords
def inspect(data: Data, **options: Unpack[Reading]) -> Result:
    """Show how a table is understood, and fit nothing."""
    source = Source(data)
    with workspace() as space:
        reply = space.run(["inspect"], source, options)
    announce(reply.notices)
    return Result(reply, source.kind)


@keywords
def simulate(**options: Unpack[SimulateOptions]) -> Frame:
    """Make a table with the outcome y and standard normal predictors x1, x2 and so on. coef is the intercept, and then the slopes."""
    with workspace() as space:
        space.run(["simulate"], Source(), options)
        return as_frame(pyarrow.csv.read_csv(space.output), None)


@keywords
def spec(formula: str, data: Data, **options: Unpack[SpecOptions]) -> dict[str, Any] | None:
    """Complete a formula with the table's levels and priors, for gevmap --spec. It is returned, unless out names a file for it."""
    with workspace() as space:
        announce(space.run(["spec"], table(formula, data), {"formula": formula, **options}).notices)
        return None if options.get("out") else dict(json.load(space.output))
