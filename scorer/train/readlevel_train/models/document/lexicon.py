"""Gives words their levels, by how often they occur in the easier texts and in the language at large."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readlevel_train import bundle, worker
from readlevel_train.bundle import Part
from readlevel_train.data.labels import Labels
from readlevel_train.data.texts import NAMES, VARIANT, Texts

FILE = "lexicon.tsv.gz"
COVERAGE = 0.9, 0.98
"""Words of level 1 should cover the first share of a new text of the lowest level. Words below the highest level
should cover the second share of a new text below that level."""
PRIOR_WORDS = 10_000
"""Frequencies in the language at large count as much as this many words of the easiest texts."""
EASE = 256
"""How much more a word counts in a text of the lowest level than in one of the highest."""


@dataclass(frozen=True)
class Lexicon:
    part: Part
    levels: dict[str, int]
    """By form, for the words that were looked up."""


def fit(texts: Texts, labels: Labels, language: str, more_forms: Sequence[str] = ()) -> Lexicon:
    """Level the lemmas of the labelled texts and of `more_forms`."""
    forms: dict[int, Counter[str]] = defaultdict(Counter)
    for owner, sentence in zip(texts.owners.tolist(), texts.sentences, strict=True):
        if labels.weights[owner]:
            pairs = zip(sentence.columns["form"], sentence.columns["tag"], strict=True)
            forms[owner].update(form for form, tag in pairs if tag not in NAMES and form[0].isalpha())
    lemmas, general = _look_up(sorted({*more_forms, *(form for own in forms.values() for form in own)}), language)
    seen: Counter[str] = Counter()
    seen_in_group: dict[int, Counter[str]] = defaultdict(Counter)
    for owner, own in forms.items():
        ease = labels.weights[owner] * EASE ** ((1 - labels.levels[owner]) / (labels.highest - 1))
        for form, count in own.items():
            for counts in seen, seen_in_group[labels.groups[owner]]:
                counts[lemmas[form]] += ease * count**0.5

    def familiarity(lemma: str, less: float = 0) -> float:
        return float(np.log(max(seen[lemma] - less, 0) + PRIOR_WORDS * (general[lemma] + 1e-8)))

    def rarest(owners: np.ndarray, coverage: float) -> float:
        """Return the familiarity that `coverage` of the documents' words reach, without their own group's counts."""
        running = [
            (familiarity(lemmas[form], seen_in_group[labels.groups[owner]][lemmas[form]]), count)
            for owner in np.flatnonzero(owners).tolist()
            for form, count in forms[owner].items()
        ]
        values, counts = np.array(running or [(0, 1)]).T
        return float(np.quantile(values, 1 - coverage, weights=counts, method="inverted_cdf"))

    easiest = labels.gold & (labels.levels == labels.levels[labels.gold].min())
    first, last = rarest(easiest, COVERAGE[0]), rarest(labels.gold & (labels.levels < labels.highest), COVERAGE[1])
    floors = np.linspace(first, min(first, last), labels.highest - 1)
    levels = {lemma: 1 + int((familiarity(lemma) < floors).sum()) for lemma in sorted(general)}
    entries = [f"{lemma}\t{level}" for lemma, level in levels.items() if level < labels.highest]
    part = Part({"lexicon": {"file": FILE, "unknown": labels.highest, "name": 1}}, files={FILE: bundle.lines(entries)})
    return Lexicon(part, {form: levels[lemma] for form, lemma in lemmas.items() if form[0].isalpha()})


def _look_up(forms: Sequence[str], language: str) -> tuple[dict[str, str], dict[str, float]]:
    """Return each form's lemma, and each lemma's probability in the language at large."""
    lemmas = {form: form for form in forms}
    general: dict[str, float] = defaultdict(float)
    for form, sentence in zip(forms, worker.sentences(language, forms, "--tokens", "--variant", VARIANT), strict=True):
        bands = sentence["variants"][VARIANT]["frequency"] or []
        one_word = len(bands) == 1 and bands[0].isdecimal()
        if one_word:
            lemmas[form] = sentence["tokens"][0]["lemma"]
        general[lemmas[form]] += 10 ** (int(bands[0]) / 2 - 9) if one_word else 0
    return lemmas, general
