"""Each command's keyword arguments, and their spelling as flags."""

import difflib
import functools
import inspect
import os
import re
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, ParamSpec, TypedDict, TypeVar

from gevreg._notices import refusal

Location = str | os.PathLike[str]
Marks = str | float | Sequence[str | float]
Link = Literal["gev", "logit", "probit", "cloglog", "loglog"]
Dialect = Literal["duckdb", "postgres", "spark", "sqlite"]
Unseen = Literal["error", "average", "baseline", "empty"]


class Running(TypedDict, total=False):
    progress: bool | Callable[[str], object]


class Reading(Running, total=False):
    na: Marks | Mapping[str, Marks]
    dates: Literal["dmy", "mdy", "ymd"]
    columns: Sequence[str]
    decimal: Literal[".", ","]
    separator: str
    quotes: Literal["double", "backslash", "none"]
    encoding: str
    skip: int
    footer: int
    sheet: str | int
    memory: str | int
    engine: Literal["local", "hadoop"]
    splits: int
    queue: str
    job_name: str
    container_mb: int
    properties: Mapping[str, str]
    wait: str
    binaries: Location
    streaming_jar: Location
    scratch: str


class Saving(TypedDict, total=False):
    out: Location
    overwrite: bool


class Reporting(TypedDict, total=False):
    report: Location
    overwrite: bool


class Costs(TypedDict, total=False):
    cost_miss: float
    cost_alarm: float


class Design(TypedDict, total=False):
    event: str | float | bool
    weights: str
    where: str
    missing: Literal["drop", "indicator"]
    baseline: Mapping[str, str | float | bool]
    priors: Literal["hazard", "plain"]
    prior_sd: float


class Regression(Design, total=False):
    link: Link
    xi: float
    trials: str
    exposure: str
    non_events_kept: float
    intercept_sd: float
    shape_sd: float


class Sampling(TypedDict, total=False):
    seed: int
    method: Literal["exact", "mcmc", "consensus"]
    ess: int
    sketch_rows: int
    check: Literal["auto", "full", "quick"]
    shards: int
    combine: str
    no_correction: bool
    iterations: int
    keep: float
    kernel: Literal["auto", "walk", "independence", "hamiltonian"]
    init: Literal["mode", "zero"]
    step: float


class FitOptions(Regression, Sampling, Saving, Reading, total=False):
    group_sd: float
    holdout: float


class ValidateOptions(FitOptions, Costs, Reporting, total=False):
    folds: int
    fold_by: str
    fold_after: str
    by: str
    draws: int


class MixOptions(Design, Saving, Reading, total=False):
    components: int | Literal["auto"]
    max_components: int
    method: Literal["fisher", "vb"]
    bound: Literal["lower", "upper"]
    membership: Literal["constant", "features"]
    starts: int
    subsample_rows: int
    max_passes: int
    holdout: float
    seed: int


class Scoring(TypedDict, total=False):
    draws: int
    unseen: Unseen


class PredictOptions(Scoring, Reading, total=False):
    keep: str | Sequence[str]
    floor: float
    reasons: int
    component_probabilities: bool


class PredictFileOptions(PredictOptions, total=False):
    overwrite: bool


class ExportOptions(Scoring, Saving, total=False):
    as_: str
    floor: float


class Judging(Scoring, Reading, total=False):
    where: str
    non_events_kept: float


class CompareOptions(Judging, Costs, Reporting, total=False):
    floor: float


class EvaluateOptions(CompareOptions, total=False):
    by: str


class EffectsOptions(Judging, total=False):
    curve: str | Sequence[str]
    rows: int
    points: int


class DriftOptions(Reporting, Reading, total=False):
    max_psi: float
    max_share: float
    where: str


class SpecOptions(Regression, Saving, Reading, total=False):
    pass


class DemoOptions(Sampling, Saving, Running, total=False):
    pass


class SimulateOptions(TypedDict, total=False):
    rows: int
    coef: Sequence[float]
    link: Link
    xi: float
    seed: int


# Other packages' keywords, and those that name a column where other packages take its values.
SYNONYMS = {"family": "link", "random_state": "seed", "sample_weight": "weights", "freq_weights": "weights", "subset": "where"}
COLUMNS = ("weights", "trials", "exposure", "by", "fold_by", "fold_after")

P = ParamSpec("P")
R = TypeVar("R")


def keywords(function: Callable[P, R]) -> Callable[P, R]:
    """Refuse the keywords that a function's **options lack, and list the others in its signature, for help() and notebooks."""
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    kinds = typing.get_type_hints(typing.get_args(rest.annotation)[0])
    for name, kind in kinds.items():
        named.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind))
    names = [parameter.name for parameter in named]

    @functools.wraps(function)
    def checked(*args: P.args, **options: P.kwargs) -> R:
        for name in options.keys() - names:
            nearest = "".join(f"; did you mean {other}=?" for other in difflib.get_close_matches(SYNONYMS.get(name, name), names, 1))
            raise TypeError(f"{function.__name__}() takes no {name}={nearest}")
        for name in options.keys() & kinds.keys():
            if not suits(options[name], kinds[name]):
                wanted = "a column's name" if name in COLUMNS else inspect.formatannotation(kinds[name])
                raise TypeError(f"{name}= cannot be a {type(options[name]).__name__}; it takes {wanted}")
        return function(*args, **options)

    checked.__dict__["__signature__"] = signature.replace(parameters=named)
    return checked


def suits(value: object, kind: object) -> bool:
    """Check only the shape, since a flag that does not repeat would take the last of a list. The program checks the values."""
    shapes = {typing.get_origin(choice) for choice in (kind, *typing.get_args(kind))}
    if isinstance(value, Mapping) or typing.get_origin(kind) is Mapping:
        return value is None or isinstance(value, Mapping) and Mapping in shapes
    return isinstance(value, str) or not isinstance(value, Iterable) or Sequence in shapes


def located(path: Location) -> str:
    """Make a local path absolute, since the program runs in a folder of its own."""
    text = os.fspath(path)
    return text if not text or re.match(r"\w\w+://", text) else os.path.abspath(os.path.expanduser(text))


def listed(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def flags(options: Mapping[str, object]) -> Iterator[str]:
    """None asks for the default. An underscore ends a name that Python reserves."""
    for name, value in options.items():
        flag = "-D" if name == "properties" else "--" + name.rstrip("_").replace("_", "-")
        if value is None or name == "progress":
            continue
        if name in ("out", "report", "binaries", "streaming_jar") and isinstance(value, str | os.PathLike):
            yield f"{flag}={located(value)}"
        elif name == "na":
            for column, marks in value.items() if isinstance(value, Mapping) else [(None, value)]:
                yield f"{flag}={missing_marks(column, marks)}"
        elif isinstance(value, Mapping):
            yield from (f"{flag}={key}={item}" for key, item in value.items())
        else:
            yield from (f"{flag}={item}" for item in listed(value))


def missing_marks(column: object, marks: object) -> str:
    texts = [str(mark) for mark in listed(marks)]
    if any("," in text or "=" in text and column is None for text in texts):
        raise refusal("invalid-option", 'a mark in na= cannot hold a comma, and holds "=" only for a named column, as in na={"x": [-999]}')
    return ("" if column is None else f"`{column}`=") + ",".join(texts)
