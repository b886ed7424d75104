"""Runs statements in a real SQL engine, for engines_test.go: engines.py ENGINE.

It reads a JSON list of statements, and for each prints a line of JSON: its columns and rows, or its error.
Each engine is set up as awkwardly as a user's could be.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

Run = Callable[[str], tuple[list[str], list[Any]]]


def through(cursor: Any) -> Run:
    def run(sql: str) -> tuple[list[str], list[Any]]:
        cursor.execute(sql)
        if not cursor.description:
            return [], []
        return [column[0] for column in cursor.description], cursor.fetchall()

    return run


@contextmanager
def duckdb() -> Iterator[Run]:
    import duckdb

    with duckdb.connect() as connection:
        connection.execute("SET default_collation = 'nocase'; SET TimeZone = 'Asia/Kolkata'")
        yield through(connection)


@contextmanager
def sqlite(encoding: str) -> Iterator[Run]:
    connection = sqlite3.connect(":memory:")
    connection.execute(f"PRAGMA encoding = '{encoding}'")
    yield through(connection.cursor())


@contextmanager
def postgres() -> Iterator[Run]:
    """Starts a server of its own, which listens only on a socket in its folder."""
    import psycopg
    from psycopg.types.string import TextLoader

    psycopg.adapters.register_loader("timestamptz", TextLoader)  # it reads only the ISO DateStyle
    user = "nobody" if os.getuid() == 0 else None  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        quiet = subprocess.DEVNULL
        subprocess.run("initdb -D data -U test -A trust -E UTF8 --no-locale -N".split(), check=True, user=user, cwd=folder, stdout=quiet)
        settings = ["-h", "", "-k", folder, "--fsync=off", "--DateStyle=German", "--TimeZone=Asia/Kolkata"]
        with subprocess.Popen(["postgres", "-D", "data", *settings], user=user, cwd=folder, stderr=quiet) as server:
            try:
                while subprocess.run(["pg_isready", "-q", "-h", folder]).returncode and server.poll() is None:
                    time.sleep(0.1)
                with psycopg.connect(host=folder, user="test", dbname="postgres", autocommit=True) as connection:
                    connection.execute("CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level1', deterministic = false)")
                    yield through(connection.cursor())
            finally:
                server.send_signal(signal.SIGQUIT)


@contextmanager
def spark(ansi: str) -> Iterator[Run]:
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory() as folder:
        builder = SparkSession.builder.master("local[2]")
        for name, value in {
            "driver.bindAddress": "127.0.0.1",
            "driver.host": "127.0.0.1",
            "driver.memory": "4g",
            "ui.enabled": "false",
            "ui.showConsoleProgress": "false",
            "sql.ansi.enabled": ansi,
            "sql.session.timeZone": "Asia/Kolkata",
            "sql.shuffle.partitions": "2",
            "sql.warehouse.dir": folder,
        }.items():
            builder = builder.config("spark." + name, value)
        with builder.getOrCreate() as session:
            session.sparkContext.setLogLevel("OFF")

            def run(sql: str) -> tuple[list[str], list[Any]]:
                frame = session.sql(sql)
                return frame.columns, frame.collect()

            yield run


def busy() -> float:
    """The processor seconds of this process and of any server, which other work on the machine does not add to."""
    seconds = 0.0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def main(engine: str) -> None:
    opened = {
        "duckdb": duckdb(),
        "postgres": postgres(),
        "sqlite": sqlite("UTF-8"),
        "sqlite-utf16": sqlite("UTF-16le"),
        "spark": spark("false"),
        "spark-ansi": spark("true"),
    }
    statements = json.load(sys.stdin)
    # An engine may print too, so the results have standard output to themselves.
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with results, opened[engine] as run:
        for sql in statements:
            start = busy()
            try:
                columns, rows = run(sql)
                found: dict[str, object] = {"Columns": columns, "Rows": [(row[0], row[-1]) for row in rows]}
            except Exception as error:  # each engine has its own
                found = {"Error": str(error)[:2000]}
            print(json.dumps(found | {"Seconds": busy() - start}, default=str, allow_nan=False), file=results, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
