"""Gives a model statistics of the levels at which each lemma occurs, without leaking a sentence's own label."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor

from readlevel_train.data import barec
from readlevel_train.data.vocabulary import UNKNOWN, Vocabulary
from readlevel_train.models.sentence import lemmas
from readlevel_train.models.sentence.model import WINDOW, Examples


class LemmaTable:
    """A table of statistics for the values of one column, from the examples and any published counts.

    The first rows follow the vocabulary. The others are for training: each describes a value without the counts of one
    document, since a new document is not in the counts either.
    """

    def __init__(self, examples: Examples, column: str, published: lemmas.Counts) -> None:
        self.column = column
        documents = defaultdict(list)
        for index, sentence in enumerate(examples.sentences):
            documents[sentence.document].append(index)
        own = {
            document: lemmas.count(
                (examples.columns[i][column] for i in indexes), (examples.sentences[i].level for i in indexes)
            )
            for document, indexes in documents.items()
        }
        self.counts = dict(published)
        for document, counts in own.items():
            already = bool(published) and document.startswith(barec.COUNTED_DOCUMENTS)
            for value, row in counts.items():
                before = self.counts.get(value, np.zeros(barec.LEVELS))
                self.counts[value] = np.maximum(before, row) if already else before + row
        self.vocabulary = Vocabulary(sorted(self.counts))

        rows = [np.zeros(barec.LEVELS)] * (UNKNOWN + 1) + [self.counts[value] for value in self.vocabulary.entries]
        self.difficulty = lemmas.Difficulty(np.array(rows[UNKNOWN + 1 :]))
        self._held_out: dict[tuple[str, str], int] = {}
        for document, counts in own.items():
            for value, row in counts.items():
                self._held_out[document, value] = len(rows)
                rows.append(self.counts[value] - row)
        self.table = torch.from_numpy(self.difficulty.statistics(np.array(rows)))

    def held_out_ids(self, examples: Examples) -> list[Tensor]:
        """Return the training rows of the table for each token of the examples that were counted."""
        return [
            torch.tensor(
                [self._held_out[sentence.document, value] for value in columns[self.column][:WINDOW]] or [UNKNOWN]
            )
            for sentence, columns in zip(examples.sentences, examples.columns, strict=True)
        ]
