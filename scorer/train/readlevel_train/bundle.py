"""Puts a bundle together, writes it, and lets the binary run it before it is final."""

import gzip
import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from readlevel_train import worker
from readlevel_train.errors import InputError
from readlevel_train.worker import Json

FORMAT = 1
MANIFEST = "manifest.json"
CARD = "MODEL_CARD.md"


@dataclass(frozen=True)
class Part:
    """Entries of a manifest's "levels" and "graphs", with the files that they name.

    `|` joins two parts. The right one's entries replace the left one's, but those of "classifier" are merged.
    """

    levels: Json = field(default_factory=dict)
    graphs: Json = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def __or__(self, other: "Part") -> "Part":
        levels = self.levels | other.levels
        if "classifier" in self.levels and "classifier" in other.levels:
            levels["classifier"] = self.levels["classifier"] | other.levels["classifier"]
        return Part(levels, self.graphs | other.graphs, self.files | other.files)


@dataclass(frozen=True)
class Bundle:
    """A bundle in memory. `|` returns it with another part added."""

    name: str
    language: str
    purpose: str = ""
    content: Part = field(default_factory=Part)

    def __or__(self, part: Part) -> "Bundle":
        return replace(self, content=self.content | part)

    def write(self, folder: Path, card: str = "") -> None:
        """Write the bundle in place of the one in `folder`, if any. Files named *.gz are compressed here."""
        check_destination(folder)
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / MANIFEST).exists():
            listed = read_manifest(folder)["files"]
            for path in folder.iterdir():
                if path.name in listed:
                    path.unlink()
        checksums = {}
        for name, content in sorted(self.content.files.items()):
            stored = gzip.compress(content, mtime=0) if name.endswith(".gz") else content
            (folder / name).write_bytes(stored)
            checksums[name] = hashlib.sha256(stored).hexdigest()
        manifest = {"format": FORMAT, "name": self.name, "language": self.language, "purpose": self.purpose}
        sections = {"graphs": self.content.graphs, "levels": self.content.levels}
        manifest |= {key: section for key, section in sections.items() if section} | {"files": checksums}
        (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
        (folder / CARD).write_text(card, encoding="utf-8")

    @contextmanager
    def provisional(self) -> Iterator[Path]:
        """Write the bundle to a temporary folder, and yield the `model_dir` under which the binary finds it."""
        with tempfile.TemporaryDirectory() as folder:
            self.write(Path(folder, self.name))
            yield Path(folder)

    def score(self, documents: Iterable[Json]) -> list[Json]:
        """Return the results that this level bundle gives to document messages."""
        with self.provisional() as model_dir:
            return list(worker.checked(worker.score(self._addressed(documents), model_dir)))

    def features(self, documents: Iterable[Json], *flags: str) -> list[Json]:
        """Return what `readlevel features` writes for document messages with this level bundle."""
        return list(self.stream_features(documents, *flags))

    def stream_features(self, documents: Iterable[Json], *flags: str) -> Iterator[Json]:
        with self.provisional() as model_dir:
            yield from worker.checked(worker.features(self._addressed(documents), *flags, model_dir=model_dir))

    def _addressed(self, documents: Iterable[Json]) -> Iterator[Json]:
        return (document | {"language": self.language, "model": self.name} for document in documents)


def check_destination(folder: Path) -> None:
    """Refuse a folder that holds something other than a bundle. Call it before long training."""
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds files that are not a bundle; give an empty or new folder")


def read_manifest(folder: Path) -> Json:
    manifest: Json = json.loads((folder / MANIFEST).read_bytes())
    return manifest


def read_file(folder: Path, name: str) -> bytes:
    """Return a bundle's file, decompressed if it is named *.gz."""
    stored = (folder / name).read_bytes()
    return gzip.decompress(stored) if name.endswith(".gz") else stored


def lines(entries: Iterable[str]) -> bytes:
    """Return a file with one entry on each line."""
    return "".join(entry + "\n" for entry in entries).encode()
