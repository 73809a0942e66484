"""Conjugates verbs, without their vowels, from the stems of CAMeL Morph."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from readlevel_train.models.morphology.lexeme import Entry, Form, Lexeme
from readlevel_train.models.morphology.spelling import (
    DAMMA,
    FATHA,
    KASRA,
    SHADDA,
    SUKUN,
    from_buckwalter,
    join,
    without_ending,
    written,
)


class Stems(NamedTuple):
    """The stems of one aspect, before an ending that starts with a vowel and with a consonant.

    Those of a defective verb lack the last radical, and `weak` is the letter that stands for it in "he did" or "he
    does".
    """

    vowel: str
    consonant: str
    weak: str = ""
    vocalised: tuple[str, ...] = ()
    """The same with their marks. Those of the imperfect start with the ي of "he does"."""


# What CAMeL Morph's conditions leave off a stem: before a vowel, before a consonant, and as the weak letter.
CONDITIONS = {
    "#-ay": ("", "", "ى"),
    "#-aY": ("", "", "ى"),
    "#-aA": ("", "", "ى"),
    "#-aw": ("", "", "ا"),
    "#-iy": ("", "", "ي"),
    "#-uw": ("", "", "و"),
    "#->ay": ("أ", "أ", "ى"),
    "#->~ay": ("أ", "أ", "ى"),
    "#-}iy": ("ئ", "ئ", "ي"),
    "#-a>": ("أ", "أ", ""),
    "#-u&": ("ؤ", "ؤ", ""),
    "#-A'": ("اء", "أ", ""),
    "#-iy'": ("يء", "ئ", ""),
    "#-uw'": ("وء", "ؤ", ""),
}
PERSONS = {"a-#": "يَ", "u-#": "يُ"}
PERFECT_CONSONANT_ENDINGS = (("ت", "1s"), ("نا", "1p"), ("تم", "2mp"), ("تما", "2d"), ("تن", "2fp"), ("ن", "3fp"))


class StemRow(NamedTuple):
    stem: str
    before: str
    """Either c-suff or v-suff, or empty for both."""
    conditions: Sequence[str]
    vocalised: str = ""


def stems(rows: Sequence[StemRow]) -> Iterator[Stems]:
    """Pair the rows of one verb in one aspect."""
    consonant_rows = [row for row in rows if row.before == "c-suff"]
    for row in rows:
        if row.before != "c-suff":
            vowel, consonant, weak = next((CONDITIONS[c] for c in row.conditions if c in CONDITIONS), ("", "", ""))
            hamza = ("ؤ" if "u-#" in row.conditions else "أ") if ">-#" in row.conditions else ""
            other = consonant_rows[0].stem if row.before and consonant_rows else row.stem + consonant
            person = next((prefix for condition, prefix in PERSONS.items() if condition in row.conditions), "")
            start = person + (hamza + SUKUN if hamza else "")
            vocalised = [row.vocalised + _vocalised_end(row.conditions)]
            vocalised += [each.vocalised for each in consonant_rows[:1] if row.before]
            yield Stems(hamza + row.stem + vowel, hamza + other, weak, tuple(start + each for each in vocalised))


def sound_stems(lemma: str, imperfect: str) -> dict[str, Stems]:
    """Return the stems of each aspect from "he did" and "he does", or none if the verb is weak or doubled."""
    if re.search(f"([اى]|{SHADDA}|ا.)$", lemma):
        return {}
    imperfect = without_ending(imperfect)
    command = ("ٱ" if imperfect[3] == SUKUN else "") + imperfect[2:]
    spellings = {"perfect": (lemma, lemma), "imperfect": (imperfect[2:], imperfect), "imperative": (command, command)}
    return {aspect: Stems(written(stem), written(stem), "", (whole,)) for aspect, (stem, whole) in spellings.items()}


def _vocalised_end(conditions: Sequence[str]) -> str:
    """Return the end that a condition leaves off a stem, as it stands in "he did" or "he does"."""
    for condition in conditions:
        if condition in CONDITIONS:
            end = re.sub("a[yYA]$", "aY", condition.removeprefix("#-")).replace("aw", "A")
            return from_buckwalter(end)
    return ""


def conjugate(entry: Entry, aspect: str, active: Stems, transitive: bool) -> Iterator[Lexeme]:
    """Yield one aspect's lexeme, and that of its passive where the letters differ."""
    inflect = {"perfect": _perfect, "imperfect": _imperfect, "imperative": _imperative}[aspect]
    passive = _passive(entry, aspect, active)
    spelt_alike = passive[:3] == active[:3]
    vowels = list(active.vocalised)
    if transitive and spelt_alike and aspect != "imperative":
        vowels += [_passive_vowels(each, aspect) for each in active.vocalised]
    origin = aspect + (" transitive" if transitive else " intransitive")
    yield Lexeme.of(entry, origin, inflect(active), " ".join(dict.fromkeys(vowels)))
    if transitive and not spelt_alike:
        forms = (form._replace(name=form.name + ".passive") for form in inflect(passive))
        yield Lexeme.of(entry, "passive " + aspect, forms, _passive_start(passive, aspect))


def _passive_vowels(active: str, aspect: str) -> str:
    """Return يُكْتَب for يَكْتُب, and كُتِب for كَتَب."""
    vowel = f"[{FATHA}{DAMMA}{KASRA}]"
    if aspect == "imperfect":
        return "يُ" + re.sub(vowel, FATHA, active[2:])
    *before, last = re.split(vowel, active)
    return DAMMA.join(before) + (KASRA if len(before) > 1 else DAMMA) + last


def _passive_start(passive: Stems, aspect: str) -> str:
    """Return the first letter of a passive with its vowel, which is what tells it from an active."""
    if aspect == "imperfect":
        return "يُ"
    return passive.vowel[0] + (KASRA if passive.vowel[1:2] == "ي" else DAMMA)


def _passive(entry: Entry, aspect: str, active: Stems) -> Stems:
    stem, other, weak, _ = active
    if aspect == "perfect":
        stem = re.sub("^آ", "أو", stem)
        stem = re.sub("^(.)ا(?=..|.$)" if weak else "^(.)ا(?=..)", r"\1و", stem)
        stem = re.sub("(?<=.)أ", "ئ", stem)
        if not weak and stem[-2:-1] == "ا" and len(other) < len(stem):
            return Stems(stem[:-2] + "ي" + stem[-1], other)
        return Stems(stem, other if stem == active.vowel else stem, weak and "ي")
    if aspect == "imperfect":
        if not weak and stem[-2:-1] in ("و", "ي") and len(other) < len(stem):
            return Stems(stem[:-2] + "ا" + stem[-1], other)
        if entry.vocalised.startswith("و") and not stem.startswith("و"):
            stem = "و" + stem
        stem = re.sub("^أ", "ؤ", stem if weak else re.sub("ئ$", "أ", stem))
        return Stems(stem, other if stem == active.vowel else stem, weak and "ى")
    return active


def _perfect(stems: Stems) -> Iterator[Form]:
    stem, other, weak, _ = stems
    radical = {"ى": "ي", "ا": "و"}.get(weak, weak)
    feminine = stem + "ي" if weak == "ي" else stem
    forms = [(stem + weak, "3ms"), (feminine + "ت", "3fs"), (stem + "وا", "3mp")]
    forms += [(join(stem + radical, "ا"), "3md"), (feminine + "تا", "3fd")]
    forms += [(_assimilate(other + radical, ending), person) for ending, person in PERFECT_CONSONANT_ENDINGS]
    for word, person in forms:
        yield from _spellings(word, "perfect." + person, "l")


def _imperfect(stems: Stems) -> Iterator[Form]:
    stem, other, weak, _ = stems
    radical = "ي" if weak == "ى" else weak
    singular = (("ي", "3ms"), ("ت", "3fs"), ("أ", "1s"), ("ن", "1p"))
    rows = [
        (stem + weak, "", singular),
        (other, ".short", singular),
        (stem + "ون", "", (("ي", "3mp"), ("ت", "2mp"))),
        (stem + "وا", ".short", (("ي", "3mp"), ("ت", "2mp"))),
        (join(stem + radical, "ان"), "", (("ي", "3md"), ("ت", "3fd"))),
        (join(stem + radical, "ا"), ".short", (("ي", "3md"), ("ت", "3fd"))),
        (stem + "ين", "", (("ت", "2fs"),)),
        (stem + "ي", ".short", (("ت", "2fs"),)),
        (_assimilate(other + radical, "ن"), "", (("ي", "3fp"), ("ت", "2fp"))),
    ]
    hamza = "أ" if stem.startswith("أ") else ""
    for word, mood, persons in rows:
        for prefix, person in persons:
            whole_prefix = "آ" if prefix == hamza else prefix + hamza
            for form in _spellings(word.removeprefix(hamza), f"imperfect.{person}{mood}", "l" if mood else "lf"):
                yield form._replace(prefix=whole_prefix)


def _imperative(stems: Stems) -> Iterator[Form]:
    stem, other, weak, _ = stems
    radical = "ي" if weak == "ى" else weak
    forms = [(other, "2ms"), (stem + "ي", "2fs"), (stem + "وا", "2mp"), (join(stem + radical, "ا"), "2d")]
    forms.append((_assimilate(other + radical, "ن"), "2fp"))
    for word, person in forms:
        yield from _spellings(word, "imperative." + person, "")


def _spellings(word: str, name: str, proclitics: str) -> Iterator[Form]:
    """Yield a form as it is written alone and before an object."""
    bound = word
    if word.endswith("ى"):
        bound = join(word[:-1], "ا")
    elif name.split(".")[1].endswith("mp") and word.endswith(("وا", "تم")):
        bound = word.removesuffix("وا") + "و"
    for alone, before_object in dict.fromkeys([(word, bound), (_reseat(word), _reseat(bound))]):
        if alone == before_object:
            yield Form(alone, name, proclitics + "-v")
        else:
            yield Form(alone, name, proclitics + "-")
            yield Form(before_object, name, proclitics + "v", free=alone)


def _reseat(word: str) -> str:
    """Return the other spelling of a last hamza before a long vowel: بدؤوا for بدأوا."""
    return re.sub("(?<=..)أ(?=[وي][ان]?$)", "ؤ", word) if "أ" in word[2:] else word


def _assimilate(stem: str, ending: str) -> str:
    return stem + ending[1:] if stem[-1:] == ending[0] else stem + ending
