"""Builds the small network for a variant: its vocabularies, and a table of the levels at which each lemma was seen."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from readlevel_train.bundle import Part
from readlevel_train.data.barec import Columns
from readlevel_train.data.vocabulary import Vocabulary
from readlevel_train.models.sentence import lemmas
from readlevel_train.models.sentence.lemma_table import LemmaTable
from readlevel_train.models.sentence.model import Examples, VocabularyModel
from readlevel_train.models.sentence.network import Network
from readlevel_train.training import Schedule

SCHEDULE = Schedule(epochs=10, rate=3e-3, decay=0.1)
DROPOUT, WORD_DROPOUT = 0.15, 0.3
FEWEST_OCCURRENCES = 5
MOST_VALUES = 20_000
LEXICAL = ("lemma", "entry", "form", "pattern", "prefix", "suffix")
"""Columns of the morph variant with so many values that their embeddings overfit a few thousand labelled sentences."""


@dataclass
class SmallModel(VocabularyModel):
    """The last of its columns holds rows of the lemma table."""

    lemma_table: LemmaTable

    def training_rows(self, examples: Examples) -> list[Tensor]:
        rows = self.rows(examples.columns)
        for row, ids in zip(rows, self.lemma_table.held_out_ids(examples), strict=True):
            row[:, -1] = ids
        return rows

    def export(self, name: str) -> Part:
        table = self.module.get_submodule(f"columns.{len(self.vocabularies) - 1}")
        table.weight = self.lemma_table.table[: len(self.lemma_table.vocabulary)]
        try:
            return super().export(name)
        finally:
            table.weight = self.lemma_table.table


def build(examples: Examples, outputs: int, published: lemmas.Counts | None = None) -> SmallModel:
    """Return an untrained model. `published` are counts from other text than the examples."""
    lemma_table = LemmaTable(examples, "entry" if examples.variant == "morph" else "text", published or {})
    vocabularies = [
        (column, vocabulary_of(examples.columns, column)) for column in examples.columns[0] if column not in LEXICAL
    ]
    network = Network([*(len(each) for _, each in vocabularies), lemma_table.table], outputs, DROPOUT, WORD_DROPOUT)
    vocabularies.append((lemma_table.column, lemma_table.vocabulary))
    return SmallModel(network, SCHEDULE, examples.variant, vocabularies, outputs, lemma_table)


def vocabulary_of(columns: Sequence[Columns], column: str) -> Vocabulary:
    return Vocabulary.of((value for sentence in columns for value in sentence[column]), FEWEST_OCCURRENCES, MOST_VALUES)
