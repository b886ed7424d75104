"""Errors, warnings and notes."""

import logging
import sys
import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from types import FrameType


@dataclass(frozen=True)
class Notice:
    """An error or a diagnostic. Its code is stable across releases, and its message is not."""

    kind: str
    """One of error, failure, warning and note."""
    code: str
    message: str
    column: str | None = None
    row: Hashable = None
    """A label of a pandas index, a position from 0 in another frame, or a file's line or row from 1."""
    values: tuple[str, ...] = ()


class GevregError(ValueError):
    """A call that gevreg refused, with its code, and the column and the row at fault if there are any."""

    def __init__(self, notice: Notice) -> None:
        super().__init__(notice)
        self.notice, self.code, self.column, self.row = notice, notice.code, notice.column, notice.row

    def __str__(self) -> str:
        return self.notice.message


class GevregWarning(UserWarning):
    """Something to read before a result is used."""


class DiagnosticWarning(GevregWarning):
    """A diagnostic failed. The result is returned, but its numbers may be wrong."""


class DriftWarning(DiagnosticWarning):
    """The rows have drifted past a limit."""


def refusal(code: str, message: str, column: str | None = None) -> GevregError:
    return GevregError(Notice("error", code, message, column))


def warn(message: str, category: type[GevregWarning]) -> None:
    """Point at the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def announce(notices: Sequence[Notice]) -> None:
    for notice in notices:
        if notice.kind == "note":
            logging.getLogger("gevreg").info("%s", notice.message)
        else:
            warn(notice.message, DiagnosticWarning if notice.kind == "failure" or notice.code == "failed-diagnostic" else GevregWarning)
