"""Builds the graph model: lemma nodes from the lexicon, and edges from the training sentences."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from readlevel_train.arrays import Floats
from readlevel_train.bundle import Part
from readlevel_train.data.barec import LEVELS
from readlevel_train.data.samer import FEATURES as SAMER_FEATURES
from readlevel_train.data.vocabulary import UNKNOWN, Vocabulary
from readlevel_train.errors import InputError
from readlevel_train.models.sentence import lemmas
from readlevel_train.models.sentence.graph_network import GraphNetwork, Lemmas
from readlevel_train.models.sentence.lemma_table import LemmaTable
from readlevel_train.models.sentence.model import Examples, VocabularyModel
from readlevel_train.training import Schedule

VARIANT, LEMMA, TAG = "morph", "entry", "pos"
SCHEDULE = Schedule(epochs=6, rate=3e-3, decay=0.1)
FEWEST_DOCUMENTS = 5
"""A hub occurs in this many documents, so that its state tells its neighbours little of any one document's labels."""
MOST_HUBS, MOST_NEIGHBOURS = 2000, 8


@dataclasses.dataclass
class GraphModel(VocabularyModel):
    lemma_table: LemmaTable
    topics: Vocabulary

    def training_rows(self, examples: Examples) -> list[Tensor]:
        rows = []
        for row, held_out, topics in zip(
            self.rows(examples.columns), self.lemma_table.held_out_ids(examples), _topics(examples), strict=True
        ):
            edges = torch.tensor(self.topics.ids(topics)).expand(len(row), -1)
            rows.append(torch.column_stack([held_out, row[:, 1], edges]))
        return rows

    def export(self, name: str) -> Part:
        assert isinstance(self.module, GraphNetwork)
        precomputed = self.module.precomputed(len(self.lemma_table.vocabulary))
        return VocabularyModel.export(dataclasses.replace(self, module=precomputed), name)


def build(
    examples: Examples,
    outputs: int,
    published: lemmas.Counts | None = None,
    samer: Mapping[str, Floats] | None = None,
    metadata: bool = False,
) -> GraphModel:
    """Return an untrained model. With `metadata`, training sentences have edges to their class and domain."""
    if examples.variant != VARIANT:
        raise InputError(f"the graph model reads lemmas and parts of speech; give --variant {VARIANT} or leave it out")
    if samer and not any(lemma in samer for columns in examples.columns for lemma in columns[LEMMA]):
        raise InputError("the SAMER file has no lemma of the training sentences; give it with its vowel marks")
    lemma_table = LemmaTable(examples, LEMMA, {lemma: np.zeros(LEVELS) for lemma in samer or ()} | (published or {}))
    tags = Vocabulary.of(tag for columns in examples.columns for tag in columns[TAG])
    topics = Vocabulary.of(topic for pair in _topics(examples) for topic in pair if topic and metadata)
    network = GraphNetwork(_lemma_side(examples, lemma_table, samer), len(tags), len(topics), outputs)
    vocabularies = [(LEMMA, lemma_table.vocabulary), (TAG, tags)]
    return GraphModel(network, SCHEDULE, VARIANT, vocabularies, outputs, lemma_table, topics)


def _topics(examples: Examples) -> list[tuple[str, str]]:
    return [(sentence.text_class, sentence.domain) for sentence in examples.sentences]


def _lemma_side(examples: Examples, lemma_table: LemmaTable, samer: Mapping[str, Floats] | None) -> Lemmas:
    sentences = [lemma_table.vocabulary.ids(columns[LEMMA]) for columns in examples.columns]
    # The table's training rows stand for the same lemmas as its first rows do.
    lemma_of = torch.arange(len(lemma_table.table))
    lemma_of[len(lemma_table.vocabulary) :] = UNKNOWN
    for ids, held_out in zip(sentences, lemma_table.held_out_ids(examples), strict=True):
        lemma_of[held_out] = torch.tensor(ids[: len(held_out)] or [UNKNOWN])
    features = lemma_table.table
    if samer:
        listed = np.zeros((len(lemma_table.vocabulary), SAMER_FEATURES), np.float32)
        listed[lemma_table.vocabulary.ids(samer)] = list(samer.values())
        features = torch.column_stack([features, torch.from_numpy(listed)[lemma_of]])

    seen = dict.fromkeys(
        (sentence.document, lemma) for sentence, ids in zip(examples.sentences, sentences, strict=True) for lemma in ids
    )
    spread = Counter(lemma for _, lemma in seen).most_common(MOST_HUBS)
    hubs = torch.tensor([0, *(lemma for lemma, documents in spread if documents >= FEWEST_DOCUMENTS)])
    hub_of = torch.zeros(len(lemma_table.vocabulary), dtype=torch.long).index_put_((hubs,), torch.arange(len(hubs)))
    neighbours = _neighbours([hub_of[ids].tolist() for ids in sentences], len(hubs))
    return Lemmas(features, hub_of[lemma_of], hubs, neighbours)


def _neighbours(sentences: Sequence[Sequence[int]], hubs: int) -> Tensor:
    """Return for each hub those that stand next to it most often, relative to their frequency."""
    frequency = Counter(hub for sentence in sentences for hub in sentence)
    beside: dict[int, Counter[int]] = defaultdict(Counter)
    for sentence in sentences:
        for left, right in pairwise(sentence):
            if left and right and left != right:
                beside[left][right] += 1
                beside[right][left] += 1

    def nearest(hub: int) -> list[int]:
        return sorted(beside[hub], key=lambda other: -(beside[hub][other] ** 2) / frequency[other])[:MOST_NEIGHBOURS]

    return pad_sequence([torch.tensor(nearest(hub) or [0]) for hub in range(hubs)], batch_first=True)
