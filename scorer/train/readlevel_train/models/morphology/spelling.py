"""The spellings that the sources use for one lemma."""

import re
import unicodedata

_BUCKWALTER = str.maketrans(
    "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYyFNKaui~o`{@",
    "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0670ٱأ",
)
_MARKS = dict.fromkeys([*range(0x64B, 0x653), 0x640, 0x670])
_KEY = str.maketrans("أإآٱؤئىة", "ااااءءيه")
FATHA, DAMMA, KASRA, SHADDA, SUKUN = map(chr, range(0x64E, 0x653))
WORD = re.compile("[ء-غف-يٱ]+")


def without_sense(lemma: str) -> str:
    """Drop the sense number and a verb's imperfect vowel: كَتَب-ُ_1 is كَتَب."""
    return re.split("[-_]", lemma)[0]


def from_buckwalter(text: str) -> str:
    """Return the Arabic, without the fatha that BAREC's lemmas omit before alef."""
    return without_sense(text).replace("aA", "A").translate(_BUCKWALTER)


def bare(vocalised: str) -> str:
    """Return a lemma as the Lex variant spells it: without diacritics, but with ٱ."""
    return vocalised.translate(_MARKS)


def written(vocalised: str) -> str:
    """Return a word as normalised text spells it."""
    return bare(vocalised).replace("ٱ", "ا")


def comparable(vocalised: str) -> str:
    """Drop the marks that the sources disagree on."""
    return re.sub("\u0652|\u064e(?=[اىة\u0670])|[\u064e\u064f\u0650]$", "", unicodedata.normalize("NFD", vocalised))


def without_ending(vocalised: str) -> str:
    """Drop the vowel of the last letter, which changes with the next word. A word of one letter keeps it."""
    return re.sub(f"(?<=..)[\u064b-{KASRA}{SUKUN}](?={SHADDA}?$)", "", vocalised)


def key(spelling: str) -> str:
    """Merge the letters that the worker merges when it looks a stem up."""
    return spelling.translate(_KEY)


def join(stem: str, ending: str) -> str:
    """Add an ending. Hamza on alef and a second alef are written as one letter."""
    return stem[:-1] + "آ" + ending[1:] if stem[-1:] + ending[:1] == "أا" else stem + ending
