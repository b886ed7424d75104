"""A fit, and the commands that use one."""

import csv
import io
import json
from collections.abc import Mapping
from typing import Any, Unpack

import narwhals.stable.v2 as nw
import pyarrow as pa
import pyarrow.csv

from gevreg._frames import Data, Frame, Source, as_frame, eager, from_records
from gevreg._notices import DriftWarning, announce, refusal, warn
from gevreg._options import (
    Dialect,
    DriftOptions,
    EffectsOptions,
    EvaluateOptions,
    ExportOptions,
    Location,
    PredictFileOptions,
    PredictOptions,
    keywords,
    listed,
    located,
)
from gevreg._process import Reply, Workspace, workspace
from gevreg._result import Result, preformatted, tidied

# A fit's folder in a workspace, and so its name in messages.
NAME = "the fit"


class Fit:
    """A regression or a mixture, from fit(), mix() or load(). It is held in memory, and can be pickled.

    A fit of a frame also holds a copy of that frame, for evaluate(), effects() and compare(). Neither save() nor a pickle keeps it.
    """

    def __init__(self, files: Mapping[str, bytes], reply: Reply, source: Source) -> None:
        self._files, self._text, self._kind = files, reply.text, source.kind
        self._source = source if source.kind else None
        self._described: dict[str, Any] = tidied(reply.result)
        self.notices = reply.notices
        self.formula: str = self._described["formula"]
        self.link: str = self._described["link"]
        self.diagnostics: dict[str, Any] = self._described["diagnostics"]

    @property
    def passed(self) -> bool:
        """Whether the computation passed its checks."""
        return all(notice.kind != "failure" for notice in self.notices)

    @property
    def counts(self) -> dict[str, float]:
        """The rows that were used, dropped and held out, and the events among those used."""
        return {name: count for name, count in self._described["data"].items() if isinstance(count, int | float)}

    @property
    def summary(self) -> Frame:
        """The estimates, with a row for each parameter. In pandas the parameter, and any component, is the index."""
        return indexed(from_records(self._described["parameters"], self._kind))

    @property
    def levels(self) -> Frame:
        """The group-level effects, with a row for each, named as in 1|branch[north]."""
        if "levels.csv" not in self._files:
            raise AttributeError("the fit has no levels, since its formula has no term such as (1 | group)")
        return indexed(as_frame(pyarrow.csv.read_csv(io.BytesIO(self._files["levels.csv"]), parse_options=QUOTED), self._kind))

    @property
    def draws(self) -> Frame:
        """The posterior's draws, with a column for each parameter of the summary, after .chain and .draw."""
        chains = self._chains()
        columns: dict[str, object] = {
            ".chain": [number for number, chain in enumerate(chains) for _ in chain],
            ".draw": [number for chain in chains for number in range(len(chain))],
        }
        for j, row in enumerate(self._described["parameters"]):
            columns[row["parameter"]] = [draw[j] for chain in chains for draw in chain]
        return as_frame(pa.table(columns), self._kind)

    def to_arviz(self) -> Any:
        """Give the draws to ArviZ, under the summary's names."""
        import arviz

        chains = self._chains()
        posterior = {
            row["parameter"]: [[draw[j] for draw in chain] for chain in chains] for j, row in enumerate(self._described["parameters"])
        }
        convert: Any = arviz.from_dict
        return convert(posterior) if arviz.__version__.startswith("0.") else convert({"posterior": posterior})

    def _chains(self) -> list[list[list[float]]]:
        if "chains" not in self.diagnostics:
            raise refusal("needs-draws", "a mixture has no draws")
        files = (self._files[f"draws-{chain + 1}.csv"] for chain in range(self.diagnostics["chains"]))
        tables = ([line for line in file.splitlines() if not line.startswith(b"#")] for file in files)
        return [[[float(cell) for cell in line.split(b",")[1:]] for line in lines[1:]] for lines in tables]  # after the header and lp__

    def save(self, path: Location, *, overwrite: bool = False) -> None:
        """Write the folder that the command would, locally or at an hdfs:// address. It appears whole or not at all."""
        with workspace() as space:
            space.put(NAME, self._files)
            space.run(["summary", "--fit", NAME], Source(), {"out": path or ".", "overwrite": overwrite})

    @keywords
    def predict(self, data: Data, **options: Unpack[PredictOptions]) -> Frame:
        """Give each row's probability p, its 95% interval and its flags, in order, with a pandas index kept.

        keep copies columns, which from a file are text. reasons adds the terms that raise each row's risk most.
        unseen is the rule for a level that the fit never saw. A row that cannot be scored has a null p, and a warning counts them.
        """
        frame = eager(data)
        source, keep = Source(data if frame is None else frame), []
        if frame is not None and options.get("keep") is not None:  # the program would give them back as text
            keep = listed(options.pop("keep"))
            for name in keep:
                if name not in frame.columns:
                    raise refusal("no-column", f"cannot keep {name!r}, as the frame has no such column", str(name))
        with workspace() as space:
            reply = self._run(space, "predict", source, options)
            scores = as_frame(read_scores(space.output.read()), source.kind or self._kind)
        if source.index is not None:
            scores.index = source.index
        if keep:
            for name in set(keep) & set(nw.from_native(scores).columns):
                raise refusal("kept-column-clashes", f"the output has a column {name!r} of its own; rename the one in the frame", str(name))
            scores = nw.concat(
                [frame.select(nw.nth(*map(frame.columns.index, keep))), nw.from_native(scores)], how="horizontal"
            ).to_native()
        announce(reply.notices)
        return scores

    @keywords
    def predict_csv(self, data: Data, out: Location, **options: Unpack[PredictFileOptions]) -> None:
        """Write what predict() gives to the file out, as the command does, in memory that does not grow with the table."""
        with workspace() as space:
            announce(self._run(space, "predict", Source(data), {"out": out, **options}).notices)

    @keywords
    def export(self, sql: Dialect, table: str, **options: Unpack[ExportOptions]) -> str | None:
        """Write one query in the dialect sql, which gives the rows of a table or a view, each with the p of predict().

        as_ gives that column another name. The query is returned, unless out names a file for it.
        """
        with workspace() as space:
            announce(self._run(space, "export", Source(), {"sql": sql, "table": table, **options}).notices)
            return None if options.get("out") else space.output.read().decode()

    @keywords
    def evaluate(self, data: Data | None = None, **options: Unpack[EvaluateOptions]) -> Result:
        """Say how well the fit predicts its held-out rows, or another table.

        by adds expected and observed events for each value of a column, and cost_miss with cost_alarm a threshold.
        """
        return self._judge("evaluate", self._table(data), options)

    @keywords
    def effects(self, data: Data | None = None, **options: Unpack[EffectsOptions]) -> Result:
        """Give each predictor's average effect on the probability, over the fitted table or another."""
        return self._judge("effects", self._table(data), options)

    @keywords
    def drift(self, data: Data, **options: Unpack[DriftOptions]) -> Result:
        """Say how far new rows' predictors and scores have moved from the fitted ones. Past a limit, it gives a DriftWarning."""
        return self._judge("drift", Source(data), options)

    def _judge(self, command: str, source: Source, options: Mapping[str, object]) -> Result:
        with workspace() as space:
            reply = self._run(space, command, source, options)
        announce(reply.notices)
        if reply.alarm:
            warn(reply.result["verdict"], DriftWarning)
        return Result(reply, source.kind or self._kind)

    def _run(self, space: Workspace, command: str, source: Source, options: Mapping[str, object]) -> Reply:
        self._put(space, NAME)
        return space.run([command, "--fit", NAME], source, options)

    def _put(self, space: Workspace, name: str) -> None:
        """The command saves paths as they were typed, and the workspace is not where they start from."""
        files, paths = dict(self._files), self._described["data"]["paths"] or []
        if (absolute := [path if path == "-" else located(path) for path in paths]) != paths:
            model = json.loads(files["model.json"])
            model["data"]["paths"] = absolute
            files["model.json"] = json.dumps(model).encode()
        space.put(name, files)

    def _table(self, data: Data | None) -> Source:
        if data is None and self._source:
            return self._source
        if data is None and self._described["data"]["paths"] in (None, ["-"]):
            raise refusal(
                "no-own-table",
                "a saved or pickled fit does not keep the frame that it was fitted to; pass that frame as data=, "
                "with its rows in the same order, and its held-out rows will be found again",
            )
        return Source(data)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_source": None}

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return preformatted(self._text)


class Validation(Result):
    """The result of validate(). Its fit is that of all the rows if out= was given, and otherwise None."""

    fit: Fit | None = None


QUOTED = pyarrow.csv.ParseOptions(newlines_in_values=True)


def read_scores(text: bytes) -> pa.Table:
    """The kept columns, which come before p, stay text."""
    names = next(csv.reader(io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")))
    types = dict.fromkeys(names, pa.string())
    for name in names[names.index("p") :]:
        if name != "flags" and not name.startswith("reason_"):
            types[name] = pa.int64() if name == "component" else pa.float64()
    converting = pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
    return pyarrow.csv.read_csv(pa.BufferReader(text), parse_options=QUOTED, convert_options=converting)


def indexed(frame: Frame) -> Frame:
    wrapped = nw.from_native(frame)
    return nw.maybe_set_index(wrapped, [name for name in ("component", "parameter") if name in wrapped.columns]).to_native()


def read(path: Location, source: Source) -> Fit:
    """The source is the fitted table, as far as it is known."""
    with workspace() as space:
        reply = space.run(["summary", "--fit", located(path), "--out", NAME], source, {"data": None})
        return Fit(space.take(NAME), reply, source)


def load(path: Location) -> Fit:
    """Read a folder that Fit.save() or the command wrote, in this release or an earlier one."""
    return read(path, Source())
