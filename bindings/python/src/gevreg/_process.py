"""Running the program, and reading its lines of JSON."""

import contextlib
import functools
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from gevreg._frames import Source
from gevreg._notices import GevregError, Notice, refusal
from gevreg._options import flags

# The seconds that an interrupted program has to kill its Hadoop job, and to remove what it has half written.
GRACE = 60


def program() -> str:
    found = shutil.which(os.environ.get("GEVREG_BINARY") or installed() or "gevreg")
    if not found:
        raise FileNotFoundError("cannot find the gevreg program; install this package again, or name the program in GEVREG_BINARY")
    return os.path.abspath(found)


@functools.cache
def installed() -> str | None:
    """Find the wheel's own program, since a notebook's PATH may lack its environment."""
    name = "gevreg.exe" if os.name == "nt" else "gevreg"
    places = [Path(__file__).parents[1] / "bin" / name]  # after pip install --target
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in importlib.metadata.files("gevreg") or [] if file.name == name]
    return next((str(place) for place in places if place.is_file()), None)


@dataclass
class Reply:
    result: dict[str, Any] = field(default_factory=dict)
    text: str = ""
    notices: list[Notice] = field(default_factory=list)
    alarm: str | None = None
    """Why the exit status is 3."""


@dataclass
class Workspace:
    """The folder in which the program runs, so that what it says of fits names no temporary path."""

    folder: Path
    output: IO[bytes]

    def put(self, name: str, files: Mapping[str, bytes]) -> None:
        (self.folder / name).mkdir()
        for file, content in files.items():
            (self.folder / name / file).write_bytes(content)

    def take(self, name: str) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in (self.folder / name).iterdir()}

    def run(self, command: Sequence[str], source: Source, options: Mapping[str, object]) -> Reply:
        arguments = [program(), "--caller=python", *command, *flags({"data": source.paths, **options})]
        reply, error, stray = Reply(), None, []
        env = os.environ | dict.fromkeys(("TMPDIR", "TMP"), str(self.folder))
        with (
            source.opened() as table,
            showing(options.get("progress")) as show,
            stopping(
                subprocess.Popen(arguments, stdin=table, stdout=self.output, stderr=subprocess.PIPE, cwd=self.folder, env=env)
            ) as child,
        ):
            for line in child.stderr or ():
                if not line.startswith(b'{"kind":') or not line.endswith(b"}\n"):
                    stray.append(line.decode(errors="replace"))
                    continue
                sent = json.loads(line)
                if sent["kind"] == "progress":
                    show(sent["message"])
                elif sent["kind"] == "result":
                    reply.result, reply.text = sent["result"], source.reword(sent["message"])
                elif sent["kind"] == "alarm":
                    reply.alarm = source.reword(sent["message"])
                elif sent["kind"] == "error":
                    error = notice_of(sent, source)
                else:
                    reply.notices.append(notice_of(sent, source))
            status = child.wait()
        if error:
            raise GevregError(error)
        if status not in (0, 3):
            ending = f"was ended by signal {-status}, as when memory runs out" if status < 0 else f"ended with status {status}"
            raise refusal("unclassified", f"{arguments[0]} {ending}\n{''.join(stray[:20])}".strip())
        self.output.seek(0)
        return reply


@contextlib.contextmanager
def workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="gevreg-") as folder, tempfile.TemporaryFile(prefix="gevreg-") as output:
        yield Workspace(Path(folder), output)


def notice_of(sent: Mapping[str, Any], source: Source) -> Notice:
    place = sent.get("place", {})
    row = place.get("line") or None
    if row and place["file"] == "standard input":
        row = source.row(row)
    message = source.reword(sent["message"])
    for name in getattr(source.index, "names", ()):
        message = re.sub(
            f'(no column "{re.escape(str(name))}").*', r"\1; it is in the frame's index, so use reset_index()", message, count=1
        )
    return Notice(sent["kind"], sent.get("code", ""), message, sent.get("column"), row, tuple(sent.get("values", ())))


@contextlib.contextmanager
def stopping(child: subprocess.Popen[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    """Leave no child running. A second interrupt cuts its grace short."""
    with child:
        try:
            yield child
        finally:
            try:
                if child.poll() is None:
                    child.terminate()
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        child.communicate(timeout=GRACE)
            finally:
                child.kill()
                child.wait()


@contextlib.contextmanager
def showing(progress: object) -> Iterator[Callable[[str], object]]:
    """Rewrite one line on a terminal or in a notebook, and blank it at the end."""
    if callable(progress):
        yield progress
        return
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    began, shown = time.monotonic(), ""

    def show(status: str) -> None:
        nonlocal shown
        line = f"{status} ({time.monotonic() - began:.0f} s)".ljust(len(shown))
        if progress and line != shown:
            shown = line
            print("\r" + line, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print("\r" + " " * len(shown), end="\r", file=sys.stderr, flush=True)
