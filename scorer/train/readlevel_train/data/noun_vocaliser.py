"""Adds vowel marks to those nouns of modern text that have one likely lemma.

The vocalised corpus is Classical. This is how the network learns modern words and names.
"""

import csv
import functools
import lzma
import re
from collections import Counter, defaultdict
from pathlib import Path

from readlevel_train.data.diacritic_errors import MARK, bare
from readlevel_train.data.letter_labels import DAMMA, FATHA, KASRA, SHADDA, SUKUN

WORD = re.compile("[ء-غف-\u0652]+")
NOMINAL = ("noun", "adj", "noun_prop")
# The share of the occurrences of a word's possible lemmas that one must have.
CERTAIN = 0.9
SUN_LETTERS = "تثدذرزسشصضطظلن"
CONJUNCTIONS = ("", "وَ", "فَ")
PARTICLES = ("", "بِ", "لِ", "ال", "بِال", "كَال", "لِل")
ENDINGS = ("", "ة", "ات", "ا", "ه", "ها", "هم", "ك", "نا", "ي", "ون", "ين", "ان", "ت", "وا")


class Lexicon:
    def __init__(self, path: Path) -> None:
        # A spelling's lemmas by their occurrences. Those that are not nominal are counted together under "".
        self.lemmas_of: dict[str, Counter[str]] = defaultdict(Counter)
        with lzma.open(path, "rt", encoding="utf-8") as file:
            for lemma, pos, *counts in list(csv.reader(file))[1:]:
                spelled = _spell_out(lemma.replace("ٱِ", "ا").replace("ٱ", "ا").replace("\u0670", FATHA))
                if not WORD.fullmatch(spelled) or not MARK.search(lemma):
                    continue
                occurrences, letters = sum(map(int, counts)), bare(spelled)
                self.lemmas_of[letters][spelled if pos in NOMINAL else ""] += occurrences
                if pos == "verb":
                    for person in "يتنأ":
                        self.lemmas_of[person + letters.lstrip("اأ")][""] += occurrences // 4
        self._word = functools.cache(self._vocalise_word)

    def nouns(self) -> list[str]:
        return [lemma for lemmas in self.lemmas_of.values() for lemma in lemmas if lemma]

    def vocalise(self, text: str) -> str:
        return WORD.sub(lambda word: self._word(word[0]), bare(text))

    def _vocalise_word(self, word: str) -> str:
        found: Counter[str] = Counter()
        for prefix, letters in _PREFIXES:
            if not word.startswith(letters):
                continue
            for ending in filter(word.endswith, ENDINGS):
                stem = word[len(letters) : len(word) - len(ending)]
                for spelling in (stem, stem + "ة") if ending == "ات" else (stem,):
                    for lemma, occurrences in self.lemmas_of.get(spelling, {}).items():
                        if lemma:
                            found[_inflect(prefix, lemma, ending)] += occurrences
                        elif not prefix.endswith("ل"):
                            found[word] += occurrences
        best, occurrences = max(found.items(), key=lambda candidate: candidate[1], default=(word, 0))
        return best if occurrences >= CERTAIN * found.total() and bare(best) == word and len(word) > 3 else word


_PREFIXES = [(first + second, bare(first + second)) for first in CONJUNCTIONS for second in PARTICLES]


def _spell_out(lemma: str) -> str:
    """Add the vowels that the list leaves to the long vowel after them."""
    lemma = re.sub(f"([ب-ي]{SHADDA}?)(?=[اىة])", rf"\1{FATHA}", lemma)
    return re.sub(f"([{FATHA}{DAMMA}{KASRA}]){SHADDA}", rf"{SHADDA}\1", lemma).replace(FATHA * 2, FATHA)


def _inflect(prefix: str, lemma: str, ending: str) -> str:
    """Join the parts, with no case ending. Return "" where they do not join simply."""
    if ending in ("ت", "وا") or (ending and lemma[-1] in "اوىي"):
        return ""
    if lemma.endswith("ي" + SHADDA) and not prefix.endswith("ل") and ending not in ("ة", "ات"):
        return ""  # The ي may as well mean "my".
    if ending in ("ة", "ات"):
        lemma = lemma[:-1] if lemma.endswith("ة") else lemma + FATHA
    if prefix.endswith("ل"):
        if lemma[0] in SUN_LETTERS:
            lemma = lemma[0] + SHADDA + lemma[1:]
        else:
            prefix += KASRA if lemma[0] == "ا" else SUKUN
    return prefix + lemma + ending
