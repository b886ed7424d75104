"""Frames as Parquet for the program, and its tables as frames."""

import contextlib
import datetime
import importlib.util
import json
import os
import re
import tempfile
import weakref
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import IO, Any, TypeAlias

import narwhals.stable.v2 as nw
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from narwhals.exceptions import DuplicateError
from narwhals.stable.v2.typing import IntoFrame

from gevreg._notices import refusal
from gevreg._options import Location, located

Data: TypeAlias = IntoFrame | Location | Sequence[Location]
# A pandas, polars or Arrow table. Which one is known only when the code runs.
Frame: TypeAlias = Any

# A copy up to this size is held in memory, so that many small fits do not use up the open files.
SMALL = 16 << 20

# The program's name for a frame, outside the quotes that hold a user's text.
PLACE = re.compile(r'"(?:[^"\\\n]|\\.)*"|(standard\sinput)(?:,\srow\s(\d+))?')


def usual_kind() -> str:
    return next(kind for kind in ("pandas", "polars", "pyarrow") if importlib.util.find_spec(kind))


def as_frame(table: pa.Table, kind: str | None) -> Frame:
    kind = kind if kind and importlib.util.find_spec(kind) else usual_kind()  # a pickle may come from elsewhere
    return nw.from_arrow(table, backend=nw.Implementation.from_string(kind)).to_native()  # type: ignore[arg-type]


def from_records(records: Sequence[Mapping[str, object]], kind: str | None) -> Frame:
    names = dict.fromkeys(name for record in records for name in record)
    return as_frame(pa.table({name: [record.get(name) for record in records] for name in names}), kind)


def eager(data: object) -> Frame:
    """Return a narwhals frame, or None for anything else."""
    try:
        frame: Frame = nw.from_native(data, pass_through=True)
    except DuplicateError as error:
        raise refusal("bad-columns", f"each of the frame's columns needs a name of its own. {error}") from None
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    if isinstance(frame, nw.DataFrame):
        return frame
    return nw.from_native(pa.table(data)) if isinstance(data, pa.RecordBatch | pa.RecordBatchReader) else None


class Source:
    """A table as it was when it was given: paths, or a frame's copy in a file with no name, which goes however the process ends."""

    def __init__(self, data: Data | None = None) -> None:
        self.paths: list[str] = []
        self.kind: str | None = None
        self.index: Sequence[Hashable] | None = None
        self._copy: bytes | IO[bytes] | None = None
        paths: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
        if data is None:
            return
        if paths and all(isinstance(path, str | os.PathLike) for path in paths):
            self.paths = [located(path) for path in paths]
            return
        if (frame := eager(data)) is None:
            raise TypeError(f"data must be a pandas or polars frame, an Arrow table, or paths; it is a {type(data).__name__}")
        self.paths, self.kind, self.index = ["-"], str(frame.implementation), nw.maybe_get_index(frame)
        file = tempfile.TemporaryFile(prefix="gevreg-")
        close = weakref.finalize(self, file.close)
        write(frame, file)
        size, self._copy = file.tell(), file
        file.seek(0)
        if size <= SMALL:
            self._copy = file.read()
            close()

    @contextlib.contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Give the program's standard input."""
        if self._copy is None or isinstance(self._copy, bytes):
            with tempfile.TemporaryFile(prefix="gevreg-") as file:
                file.write(self._copy or b"")
                file.seek(0)
                yield file
        else:
            self._copy.seek(0)
            yield self._copy

    def row(self, number: int) -> Hashable:
        """Name a frame's row, which the program counts from 1."""
        if self.index is None:
            return number - 1
        label: Hashable = self.index[number - 1 : number].tolist()[0]  # type: ignore[attr-defined]
        return label

    def reword(self, text: str) -> str:
        def place(found: re.Match[str]) -> str:
            if not found[2]:
                return "the frame" if found[1] else found[0]
            row = self.row(int(found[2]))
            return f"the frame, row {row} (from 0)" if self.index is None else f"the frame, index {row!r}"

        return PLACE.sub(place, text)


def write(frame: Frame, file: IO[bytes]) -> None:
    names = [str(name) for name in frame.columns]
    if not names or len({name.strip() for name in names}) < len(names):
        raise refusal("bad-columns", "the frame needs columns, each with a name of its own")
    is_pandas = frame.implementation.is_pandas()
    columns = [from_pandas(series) for _, series in frame.to_native().items()] if is_pandas else frame.to_arrow().columns
    described: dict[str, dict[str, object]] = {}
    for i, (name, column) in enumerate(zip(names, columns, strict=True)):
        kind = column.type
        if pa.types.is_dictionary(kind):
            if frame.implementation.is_polars() and isinstance(dtype := frame.schema[name], nw.Enum):
                described[name] = {"levels": list(dtype.categories), "ordered": True}
            columns[i] = labels = as_labels(column)
            ordered = bool(kind.ordered)  # only pandas gives the others an order that does not depend on the rows
            described.setdefault(
                name, {"levels": labels.dictionary.drop_null().to_pylist() if ordered or is_pandas else [], "ordered": ordered}
            )["stored"] = stored(kind.value_type)
        elif pa.types.is_timestamp(kind) and kind.tz not in (None, "UTC", "Etc/UTC", "+00:00"):
            described[name] = {"zone": kind.tz}
        elif pa.types.is_duration(kind):
            columns[i], described[name] = in_days(column), {"stored": stored(kind)}
        elif is_pandas and pa.types.is_string(kind) and is_mixed(frame.to_native().iloc[:, i]):
            described[name] = {"mixed": True}
        elif pa.types.is_float16(kind):
            columns[i] = column.cast(pa.float32())
    fields = [pa.field(name, c.type, nullable=c.null_count > 0 or pa.types.is_null(c.type)) for name, c in zip(names, columns, strict=True)]
    table = pa.Table.from_arrays(columns, schema=pa.schema(fields))
    labelled = [field.name for field in fields if not pa.types.is_primitive(field.type)]
    with pq.ParquetWriter(
        file, table.schema, compression="none", use_dictionary=labelled, write_statistics=False, store_schema=False
    ) as writer:
        writer.write_table(table, row_group_size=1 << 17)
        writer.add_key_value_metadata({"gevreg.frame": json.dumps(described)})


def stored(kind: pa.DataType) -> str:
    """Name a type of numbers as the program does."""
    if pa.types.is_duration(kind):
        return "duration"
    if pa.types.is_float32(kind):
        return "float32"
    return "number" if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind) else ""


def in_days(column: pa.Array) -> pa.Array:
    day = pa.scalar(datetime.timedelta(days=1), column.type).value
    return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), float(day))


def as_labels(column: pa.Array) -> pa.DictionaryArray:
    """Spell categories of any type, since only text is taken for labels."""
    if isinstance(column, pa.ChunkedArray):
        column = column.unify_dictionaries().combine_chunks()
    if column.dictionary.null_count:  # Parquet has nulls only among the rows
        column = column.dictionary_decode().dictionary_encode()
    values = in_days(column.dictionary) if pa.types.is_duration(column.dictionary.type) else column.dictionary
    return pa.DictionaryArray.from_arrays(column.indices.cast(pa.int32()), values.cast(pa.large_string()))


def is_mixed(series: Frame) -> bool:
    return bool(nw.dependencies.get_pandas().api.types.infer_dtype(series).startswith("mixed"))


def from_pandas(series: Frame) -> pa.Array:
    """Convert a column. Periods, intervals and mixed objects are spelt out, so that a column which no formula uses stops nothing."""
    if series.dtype.name == "category":
        codes = series.cat.codes.to_numpy()
        categories = from_pandas(series.cat.categories.to_series())
        if isinstance(categories, pa.ChunkedArray):
            categories = categories.combine_chunks()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), categories, ordered=bool(series.cat.ordered))
    if series.dtype.name.startswith("Sparse"):
        series = series.sparse.to_dense()
    with contextlib.suppress(pa.ArrowException, OverflowError, TypeError):
        column = pa.array(series, from_pandas=True)
        if not isinstance(column.type, pa.BaseExtensionType) and not pa.types.is_nested(column.type):
            return column
    return pa.array([None if missing else str(cell) for cell, missing in zip(series, series.isna(), strict=True)], pa.string())
