"""Reads the model-labelled data that is kept with the trainer, in scorer/train/labels."""

from readlevel_train.data import tables
from readlevel_train.worker import Json


def word_levels(language: str) -> dict[str, int]:
    rows = tables.read_rows(tables.LABELS / language / "word-levels.tsv.xz", ["lemma", "level"])
    return {row["lemma"]: row.integer("level", 0, 19) for row in rows}


def names(language: str) -> list[str]:
    return sorted({row["name"] for row in tables.read_rows(tables.LABELS / language / "names.tsv.xz", ["name"])})


def texts(language: str) -> list[Json]:
    """Return short texts, each with its "kind", its "grade" and its "sentences" as pairs of text and level."""
    return [record for _, record in tables.read_records(tables.LABELS / language / "texts.jsonl.xz")]
