"""What the commands that judge and describe return."""

import html
from collections.abc import Iterator, Mapping
from typing import Any

from gevreg._frames import Frame, from_records
from gevreg._process import Reply

# These keys repeat the notices, with advice for a shell.
REMARKS = ("failures", "warnings", "notes", "notices")


def preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def tidied(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: tidied(item, name) for name, item in value.items() if name not in REMARKS or key == "ranges"}
    if isinstance(value, list):
        return [tidied(item) for item in value]
    return "the frame" if key in ("table", "first_file") and value == "standard input" else value


def flattened(record: Mapping[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= flattened(value, f"{prefix}{name}_")
        elif not isinstance(value, list):
            flat[prefix + name] = value
    return flat


class Result(Mapping[str, Any]):
    """A command's JSON, as in result["auc"]["value"], which prints as the command's text. Its diagnostics are in notices."""

    def __init__(self, reply: Reply, kind: str | None) -> None:
        self._values: dict[str, Any] = tidied(reply.result)
        self._text, self._kind, self.notices = reply.text, kind, reply.notices

    def table(self, key: str, within: str | None = None) -> Frame:
        """Give a list of records as a frame, as in table("calibration"), or the lists inside them, as in table("predictors", "curve")."""
        records = self[key] or []
        if within:
            if records and not any(within in record for record in records):
                raise KeyError(within)
            records = [dict([next(iter(record.items()))]) | inner for record in records for inner in record.get(within) or []]
        return from_records([flattened(record) for record in records], self._kind)

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return preformatted(self._text)
