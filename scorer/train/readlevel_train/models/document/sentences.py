"""Fits the model that levels sentences, from their documents' labels alone.

A sentence's score is the mean weight of its words, with their tags, shapes and frequencies, and a curve over its
length. Scores are then spread over the scale as the documents' levels are. Where the only short sentences
are headlines, they would all seem hard, so a ceiling can keep a short sentence of familiar words easy.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import Ridge

from readlevel_train import export
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Part
from readlevel_train.data.labels import Labels, share_cuts
from readlevel_train.data.texts import COLUMNS, NAMES, VARIANT, Texts, tally
from readlevel_train.data.vocabulary import PADDING, UNKNOWN, Vocabulary
from readlevel_train.models.document.linear import Curve, tensor

GRAPH = "sentence"
FORMS_FILE = "form-cells.txt.gz"
"""The bag's list of forms too, where a bundle has a bag."""
LENGTHS = np.log([2, 6, 12, 24, 48, 96])
SHRINKAGE = 3
"""A mean is taken as if the sentence had this many more tokens, so that one word does not decide a short one."""
PENALTY, FORM_SCALE, VECTOR_WIDTH = 1.0, 1.5, 48
FREE_TOKENS, HARD_WORD = 11, 0.4
"""The ceiling reaches the top of the scale at this many tokens. The hardest word adds this share of its level."""
EVENNESS = 0.25
"""The share of the sentences that is spread evenly over the levels, so that a rare level still gets some."""


def fit(
    texts: Texts, labels: Labels, forms: Sequence[str], vectors: Floats, word_levels: Mapping[str, int] | None = None
) -> Part:
    """`vectors` has a row for each of `forms`, so that similar words get similar weights. It may have no columns.

    With `word_levels`, by form, short sentences get a ceiling.
    """
    used = np.flatnonzero(labels.weights[texts.owners])
    owners, words, sentences = texts.owners[used], texts.words[used], [texts.sentences[index] for index in used]
    vocabularies = {column: Vocabulary.of(c for s in sentences for c in s.columns[column]) for column in COLUMNS[1:]}
    vocabularies = {"form": Vocabulary(forms), **vocabularies}
    tokens = np.array([len(sentence.columns["form"]) for sentence in sentences])
    ids = {column: [own.ids(each.columns[column]) for each in sentences] for column, own in vocabularies.items()}
    shrink = sparse.diags_array(1 / (tokens + SHRINKAGE))
    means = [shrink @ tally(ids[column], len(own)) for column, own in vocabularies.items()]
    vectors = np.pad(vectors[:, :VECTOR_WIDTH], ((UNKNOWN + 1, 0), (0, 0)))
    lengths = np.column_stack([np.interp(np.log(tokens), LENGTHS, knot) for knot in np.eye(len(LENGTHS))])
    blocks = [FORM_SCALE * means[0], *means[1:], sparse.csr_array(means[0] @ vectors), sparse.csr_array(lengths)]
    rows = sparse.hstack(blocks, format="csr", dtype=np.float32)

    def regress(known: Labels) -> Ridge:
        ridge = Ridge(PENALTY, solver="sparse_cg", tol=1e-3)
        return ridge.fit(rows, known.levels[owners], known.weights[owners] * np.minimum(words, 20) / 20)

    out_of_fold = np.zeros(len(used))
    for held in labels.folds(4):
        out_of_fold[held[owners]] = regress(labels.without(held)).predict(rows)[held[owners]]
    gold = labels.gold[owners]
    scale = _scale(out_of_fold[gold], labels, words[gold] / np.bincount(owners, words)[owners[gold]])
    scores, ceiling = np.ones(len(texts.sentences)), None
    scores[used] = scale(torch.tensor(out_of_fold[:, None]).float()).numpy()[:, 0]
    if word_levels:
        rises = np.array([0, labels.highest - 1, *(word_levels.get(form, 1) - 1 for form in forms)]) * HARD_WORD
        ceiling = _Ceiling(rises, vocabularies["tag"], (labels.highest - 1) / FREE_TOKENS**2)
        scores[used] = np.minimum(scores[used], ceiling.of(ids["form"], ids["tag"]))

    ridge = regress(labels)
    *tables, by_vector, by_length = np.split(ridge.coef_, np.cumsum([block.shape[1] for block in blocks[:-1]]))
    tables[0] = FORM_SCALE * tables[0] + vectors @ by_vector
    module = _Graph(tables, Curve(LENGTHS, by_length + ridge.intercept_), scale, ceiling)
    spread = np.sqrt(np.mean((scores[used] - labels.levels[owners])[gold] ** 2))
    return _part(module, vocabularies, float(spread))


def _scale(scores: Floats, labels: Labels, weights: Floats) -> Curve:
    """Return the curve on which each level's share of the scores rounds to that level."""
    shares = (1 - EVENNESS) * labels.shares() + EVENNESS / labels.highest
    lowest, highest = np.quantile(scores, [0.001, 0.999])
    cuts = share_cuts(scores, shares, weights).clip(lowest, highest)
    return Curve(
        np.array([lowest, *cuts, highest]), np.array([0.51, *np.arange(1.5, labels.highest), labels.highest + 0.49])
    )


def _part(module: torch.nn.Module, vocabularies: dict[str, Vocabulary], spread: float) -> Part:
    graph = export.to_onnx(module, columns=len(COLUMNS)).SerializeToString()
    names = {column: FORMS_FILE if column == "form" else f"{GRAPH}-{column}.txt" for column in vocabularies}
    source = {"variant": VARIANT, "vocabularies": [{"column": column, "file": name} for column, name in names.items()]}
    return Part(
        {"members": [{"graph": GRAPH, "input": source}], "decoding": {"spread": round(spread, 2)}},
        {GRAPH: {"file": f"{GRAPH}.onnx", "columns": len(COLUMNS), "outputs": 1, "window": 512}},
        {f"{GRAPH}.onnx": graph, **{name: vocabularies[column].file() for column, name in names.items()}},
    )


def blank() -> Part:
    """Return a constant model, for a bundle that only has to load."""
    level, empty, zeros = Curve(np.arange(2.0), np.ones(2)), Vocabulary([]), np.zeros(UNKNOWN + 1)
    module = _Graph([zeros] * len(COLUMNS), level, level, None)
    return _part(module, dict.fromkeys(COLUMNS, empty), 1)


class _Ceiling(torch.nn.Module):
    """The highest score that a sentence may have. Length raises it, and so does the hardest word that is not a name."""

    def __init__(self, rises: Floats, tags: Vocabulary, step: float) -> None:
        super().__init__()
        self.rises, self.step = tensor(rises), step
        self.counts = tensor(np.array([1, 1, *(tag not in NAMES for tag in tags.entries)]))

    def forward(self, forms: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        tokens = (forms != PADDING).float().sum(dim=-1, keepdim=True)
        return 1 + self.step * tokens**2 + (self.rises[forms] * self.counts[tags]).amax(dim=-1, keepdim=True)

    def of(self, forms: Sequence[list[int]], tags: Sequence[list[int]]) -> Floats:
        return np.array([self(*map(torch.tensor, own)).item() for own in zip(forms, tags, strict=True)])


class _Graph(torch.nn.Module):
    def __init__(self, tables: Sequence[Floats], length: Curve, scale: Curve, ceiling: _Ceiling | None) -> None:
        super().__init__()
        self.table = torch.nn.Embedding.from_pretrained(torch.tensor(np.concatenate(tables)[:, None]).float())
        self.starts = torch.tensor(np.cumsum([0, *map(len, tables[:-1])]), dtype=torch.int32)
        self.length, self.scale, self.ceiling = length, scale, ceiling

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        # No sentence was padded in training, so padding has no weight.
        total = self.table(ids + self.starts).flatten(1).sum(dim=1, keepdim=True)
        tokens = (ids[..., 0] != PADDING).float().sum(dim=1, keepdim=True).clamp(min=1)
        score: torch.Tensor = self.scale(total / (tokens + SHRINKAGE) + self.length(tokens.log()))
        if self.ceiling is None:
            return score
        return torch.minimum(score, self.ceiling(ids[..., 0].long(), ids[..., 1].long()))
