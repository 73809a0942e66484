"""Reads a publisher's labelled documents: a table, JSON Lines, a folder for each level, or files named by level."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from readlevel_train.arrays import Ints
from readlevel_train.data import tables
from readlevel_train.errors import InputError
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

VIREAD = ["veryeasy", "easy", "medium", "difficult"]
MOST_LEVELS = 30
NGRAM = 8
"""Two texts are copies if they share n-grams of this many words."""


@dataclass(frozen=True)
class Document:
    text: str
    label: str
    group: str
    """Documents of one group are never split between training and testing. It may be empty."""
    where: str
    """The file and line, for messages."""


def read(path: Path) -> list[Document]:
    if path.is_dir():
        documents = list(_folder(path))
    elif path.name.lower().removesuffix(".xz").endswith((".jsonl", ".ndjson", ".json")):
        documents = [_record(where, record) for where, record in tables.read_records(path)]
    else:
        rows = tables.read_rows(path, ["text", "level"])
        documents = [Document(row["text"], row["level"], row["group"], f"{path}, line {row.line}") for row in rows]
    if not documents:
        raise InputError(f"{path} holds no documents; give a table, JSON Lines, or a folder of .txt files")
    for document in documents:
        if not document.label:
            raise InputError(f"{document.where} has no level; give it one or take it out")
    return documents


def _record(where: str, record: Json) -> Document:
    text, level, group = (record.get(key) for key in ("text", "level", "group"))
    if not isinstance(text, str) or not isinstance(level, str | int | float):
        raise InputError(f'{where} needs a string as "text", and a name or a number as "level"')
    return Document(text, str(level).strip(), "" if group is None else str(group), where)


def _folder(folder: Path) -> Iterator[Document]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.name not in ("Thumbs.db", "desktop.ini")
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    viread = all(path.stem.partition("_")[0].lower() in VIREAD for path in files)
    for path in files:
        above = path.relative_to(folder).parts[:-1]
        if path.suffix.lower() != ".txt":
            raise InputError(f"{path} is not a .txt file; save it as one or take it out of {folder}")
        if above and not viread:
            label = above[0]
        elif not (label := path.stem.rpartition("_")[0]):
            raise InputError(f"{path} has no level; put it in a folder named for its level, or name it like easy_1.txt")
        yield Document(tables.read_text(path), label, "", str(path))


def scale(documents: Sequence[Document], named: Sequence[str] = ()) -> tuple[list[str], Ints]:
    """Return the labels from the easiest, as `named` or in their natural order, and each document's level from 1."""
    labels = [label.strip() for label in named] or _natural_order(documents)
    levels = {_key(label): level for level, label in enumerate(labels, 1)}
    if len(levels) < len(labels) or "" in levels or len(labels) > MOST_LEVELS:
        raise InputError(f"a scale needs at most {MOST_LEVELS} levels, each with its own name; correct --levels")
    for each in documents:
        if _key(each.label) not in levels:
            raise InputError(f"{each.where}: the level {each.label[:40]!r} is none of {labels}; correct it or --levels")
    given = np.array([levels[_key(each.label)] for each in documents])
    if given.min() == given.max():
        raise InputError(f"every document has the level {documents[0].label!r}; give examples of two levels or more")
    for index in np.flatnonzero(np.bincount(given)[given] == 1).tolist():
        log.warning(
            "%s is the only document at the level %r; check it", documents[index].where, labels[given[index] - 1]
        )
    return labels, given


def _natural_order(documents: Sequence[Document]) -> list[str]:
    keys = {_key(each.label) for each in documents}
    if keys <= set(VIREAD):
        return [label for label in VIREAD if label in keys]
    for each in documents:
        if not re.fullmatch("[0-9]{1,9}", _key(each.label)):
            raise InputError(
                f"{each.where}: the level {each.label[:40]!r} is not a whole number; "
                "correct it, or if the levels have names, list them with --levels, easiest first"
            )
    numbers = sorted(map(int, keys))
    # Grade 3 stays level 3 where no document has grade 1.
    return [str(n) for n in (range(1, numbers[-1] + 1) if numbers[0] > 0 and numbers[-1] <= MOST_LEVELS else numbers)]


def _key(label: str) -> str:
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", key)


def ngrams(text: str) -> set[int]:
    """Return a hash of each word n-gram in a text."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())
    return {hash(tuple(words[start : start + NGRAM])) for start in range(max(len(words) - NGRAM, 0) + 1)}


def groups(documents: Sequence[Document]) -> Ints:
    """Return a group number for each document. Near copies, which share a fifth of their n-grams, get the same."""
    holders: dict[int, list[int]] = defaultdict(list)
    first_of: dict[str, int] = {}
    links, sizes = [], []
    for index, document in enumerate(documents):
        own = ngrams(document.text)
        sizes.append(len(own))
        shared = Counter(other for ngram in own for other in holders[ngram][:3])
        links += [(index, other) for other, count in shared.items() if 5 * count >= min(len(own), sizes[other])]
        links.append((index, first_of.setdefault(_key(document.group), index) if document.group.strip() else index))
        for ngram in own:
            holders[ngram].append(index)
    graph = sparse.coo_array((np.ones(len(links)), tuple(np.transpose(links))), shape=(len(documents),) * 2)
    numbers: Ints = csgraph.connected_components(graph, directed=False)[1]
    return numbers
