"""Write the Parquet fixtures, and the CSV that each must equal. Needs pyarrow and duckdb; run it in this folder."""

import datetime
import random
import shutil
from decimal import Decimal

import duckdb  # type: ignore[import-not-found]
import pyarrow as pa  # type: ignore[import-not-found]
import pyarrow.csv  # type: ignore[import-not-found]
import pyarrow.parquet as pq  # type: ignore[import-not-found]

ROWS = 60
rng = random.Random(1)


def column(values: list[object], kind: pa.DataType) -> pa.Array:
    return pa.array([None if rng.random() < 0.05 else value for value in values], kind)


rows = range(ROWS)
flat = pa.table(
    {
        "y": pa.array([int(rng.random() < 0.4) for _ in rows], pa.int8()),
        "double": column([rng.gauss(0, 1) for _ in rows], pa.float64()),
        "single": column([round(rng.gauss(0, 10), i % 8) for i in rows], pa.float32()),
        "flag": column([rng.random() < 0.5 for _ in rows], pa.bool_()),
        "town": column([rng.choice(["Bern", "Zürich", "Bad Ems/Lahn"]) for _ in rows], pa.string()).dictionary_encode(),
        "price": column([Decimal(rng.randint(-99999, 99999)).scaleb(-2) for _ in rows], pa.decimal128(9, 2)),
        "wide": column([Decimal(rng.randint(-(10**22), 10**22)).scaleb(-18) for _ in rows], pa.decimal128(38, 18)),
        "id": column([2**62 + i for i in rows], pa.int64()),
        "unsigned": column([2**32 - 1 - i for i in rows], pa.uint32()),
        "huge": column([2**64 - 1 - i for i in rows], pa.uint64()),
        "day": column([datetime.date(1969, 12, 1) + datetime.timedelta(i) for i in rows], pa.date32()),
        "moment": column([1_700_000_000 + 4000 * i for i in rows], pa.timestamp("s")),
        "swings": column([rng.randint(-(2**31), 2**31 - 1) for _ in rows], pa.int32()),
        "nothing": pa.nulls(ROWS),
    }
)
pyarrow.csv.write_csv(flat, "table.csv")
table = flat.add_column(1, "tags", pa.array([[1, 2]] * ROWS)).add_column(3, "pair", pa.array([{"a": 1, "b": "x"}] * ROWS))

pq.write_table(table, "arrow-snappy.parquet", row_group_size=25, store_schema=False)
pq.write_table(table, "arrow-gzip-plain.parquet", compression="gzip", use_dictionary=False, store_schema=False)
pq.write_table(
    table, "arrow-zstd-v2.parquet", compression="zstd", data_page_version="2.0", store_decimal_as_integer=True, store_schema=False
)
pq.write_table(table, "arrow-lz4-int96.parquet", compression="lz4", use_deprecated_int96_timestamps=True, store_schema=False)
pq.write_table(
    table,
    "arrow-brotli-delta.parquet",
    compression="brotli",
    use_dictionary=False,
    store_schema=False,
    column_encoding={
        "id": "DELTA_BINARY_PACKED",
        "swings": "DELTA_BINARY_PACKED",
        "double": "BYTE_STREAM_SPLIT",
        "town": "DELTA_BYTE_ARRAY",
        "flag": "RLE",
    },
)
pq.write_table(
    table,
    "arrow-checksums.parquet",
    compression="none",
    write_page_checksum=True,
    data_page_size=64,
    write_batch_size=17,
    store_schema=False,
)
pq.write_table(table.slice(0, 0), "no-rows.parquet", store_schema=False)
pq.write_table(pa.table({"y": [0, 1, 0], "x": [1.5, float("nan"), float("inf")]}), "infinite.parquet", store_schema=False)
spans = {unit: pa.array([datetime.timedelta(hours=36), None], pa.duration(unit)) for unit in ("s", "ms", "us", "ns")}
policies = {"age": pa.array([40, 60], pa.duration("s")), "zone": ["east"] * 2, "plan": [1, 1], "years": [1, 1]}
pq.write_table(pa.table({"pair": [{"a": 1}] * 2, **spans, "count": [7, 8], **policies}), "durations.parquet")

duckdb.register("rows", table)
duckdb.sql("COPY rows TO 'duckdb-snappy.parquet'")
duckdb.sql("COPY rows TO 'duckdb-zstd-v2.parquet' (COMPRESSION zstd, PARQUET_VERSION v2)")
shutil.rmtree("by-town", ignore_errors=True)
duckdb.sql("COPY (SELECT y, double, town FROM rows) TO 'by-town' (FORMAT parquet, PARTITION_BY town)")
