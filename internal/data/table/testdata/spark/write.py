"""Writes the files beside it, with pyspark 3.5, pandas, pyarrow and fastparquet."""

import glob
import shutil
import tempfile

import pandas as pd
from pyspark.sql import SparkSession

rows = pd.DataFrame(
    {"y": [int(i % 3 == 0) for i in range(600)], "x": [i % 17 / 4 if i % 7 else None for i in range(600)], "g": list("abcd") * 150}
)
rows.to_csv("table.csv", index=False)
rows.to_parquet("fastparquet-lz4.parquet", engine="fastparquet", compression="LZ4")
rows.set_index([rows.index * 2, rows.index % 5, "g"]).to_parquet("indexed.parquet")

# Small buffers and pages, so that these few rows take several blocks.
builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").config("spark.driver.host", "127.0.0.1")
for name, value in {
    "io.compression.codec.snappy.buffersize": 2048,
    "io.compression.codec.lz4.buffersize": 2048,
    "parquet.page.size": 512,
}.items():
    builder = builder.config("spark.hadoop." + name, value)
frame = builder.getOrCreate().read.csv("table.csv", header=True, inferSchema=True)


def save(name, writer, kind, **options):
    with tempfile.TemporaryDirectory() as folder:
        writer.options(**options).format(kind).save(folder + "/out")
        shutil.copy(glob.glob(folder + "/out/part-*")[0], name)


for codec in ["deflate", "snappy", "lz4"]:
    save("table.csv." + codec, frame.write, "csv", header=True, compression=codec)
    save("empty.csv." + codec, frame.limit(0).write, "csv", compression=codec)
save("lz4.parquet", frame.write, "parquet", compression="lz4", **{"parquet.enable.dictionary": "false"})
save("lz4-v2.parquet", frame.write, "parquet", compression="lz4", **{"parquet.writer.version": "v2"})
