"""Reads text files, JSON Lines, and CSV or TSV with a header, plain or compressed with xz."""

import csv
import io
import json
import lzma
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from readlevel_train.errors import InputError
from readlevel_train.worker import Json

DELIMITERS = ",\t;|"
LONGEST_CELL = 1 << 26
LABELS = Path(__file__).parents[2] / "labels"
"""The project's own model-labelled data, in a folder for each language."""


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """Return a cell, or "" where the table has no such column."""
        return self.cells.get(_key(column), "")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}")

    def integer(self, column: str, lowest: int, highest: int) -> int:
        whole = self[column].removesuffix(".0")
        if not (whole.isdecimal() and len(whole) < 19 and lowest <= int(whole) <= highest):
            raise self.error(f"{column} is {self[column][:40]!r}; give a whole number from {lowest} to {highest}")
        return int(whole)


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file, decompressed if it is named *.xz."""
    stored = path.read_bytes()
    try:
        return (lzma.decompress(stored) if path.suffix == ".xz" else stored).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}); save it as UTF-8") from None
    except lzma.LZMAError as error:
        raise InputError(f"{path} is not a whole xz file ({error}); copy it again") from None


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """Yield the rows below the first line that names all of `columns`, whatever their case, order and delimiter.

    Titles above that header and empty rows are skipped, and cells are trimmed.
    """
    lines = io.StringIO(read_text(path), newline=None).readlines()
    csv.field_size_limit(LONGEST_CELL)
    above, delimiter, header = _find_header(path, lines, columns)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            row = Row(path, line, dict(zip(header, cells, strict=False)))
            line = above + reader.line_num + 1
            if any(cells[len(header) :]):
                raise row.error(f"{len(cells)} cells under {len(header)} columns; quote cells that hold {delimiter!r}")
            if any(cells) and [_key(cell) for cell in cells] != header:
                yield row
    except csv.Error as error:
        raise InputError(
            f'{path}, line {line}: {error}; quote a cell that holds ", and write that mark twice'
        ) from None


def read_records(path: Path) -> Iterator[tuple[str, Json]]:
    """Yield each object of a JSON Lines file, with its file and line for messages."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number} is not a JSON object; put one whole object on each line")
        yield f"{path}, line {number}", record


def packaged_lines(name: str) -> list[str]:
    """Return the lines of one of the trainer's own lists, without its comments."""
    text = (resources.files(__package__) / "lists" / name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


def _find_header(path: Path, lines: Sequence[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:50], 1):
        for delimiter in DELIMITERS:
            header = [_key(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            if all(_key(column) in header for column in columns):
                for column in columns:
                    if header.count(_key(column)) > 1:
                        raise InputError(f"{path}, line {number}: two columns are named {column}; rename one")
                return number, delimiter, header
    raise InputError(f"{path} has no header with the columns {', '.join(columns)}; name them in its first line")


def _key(column: str) -> str:
    return "_".join(column.casefold().split())
