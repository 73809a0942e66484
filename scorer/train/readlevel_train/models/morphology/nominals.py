"""Declines nouns, adjectives and names, without their vowels."""

import re
from collections.abc import Container, Iterator

from readlevel_train.models.morphology.lexeme import ANY_STEM, Entry, Form, Lexeme
from readlevel_train.models.morphology.spelling import FATHA, SHADDA, SUKUN, join, written

FREE, BOUND, CONSTRUCT, EITHER = "pa-", "ps", "p-s", "pa-s"
LONG_CASES = ("أب", "أخ")


def decline(entry: Entry, attested: Container[str]) -> Iterator[Form]:
    """Yield a lemma's singular, dual and sound plurals. A noun has only those that are `attested`."""
    lemma = written(entry.vocalised)
    if entry.tag == "noun_prop":
        yield from name(lemma)
        return
    if lemma.endswith("ة"):
        yield from feminine(lemma[:-1])
        return
    if entry.tag.endswith("_num") and lemma.endswith("ون"):
        yield from _masculine_plural(lemma[:-2])
        return
    defective = lemma.endswith("ي") and SHADDA not in entry.vocalised[-2:]
    yield from uninflected(lemma, "singular", defective)
    if lemma in LONG_CASES:
        for vowel in "واي":
            yield Form(lemma + vowel, "singular.long", "p-")
            yield Form(lemma + vowel, "singular.long", BOUND, free=lemma)
    short = lemma[:-1] if defective or lemma.endswith("ى") else lemma
    long = lemma[:-1] + "ي" if lemma.endswith("ى") else lemma
    if entry.tag.startswith("adj") or "ال" + short + "ون" in attested:
        yield from _masculine_plural(short)
    yield from _dual(lemma + "و" if lemma in LONG_CASES else long, "dual")
    if lemma.endswith("اء"):
        yield from _dual(lemma[:-1] + "و", "dual")
        yield Form(lemma[:-1] + "وات", "plural.f", EITHER)
    yield Form(join(long, "ات"), "plural.f", EITHER)
    stem = lemma[:-1] + "ا" if lemma.endswith("ى") else lemma
    if entry.tag.startswith("adj") or stem + "ة" in attested:
        # Of such a feminine, جدتي is all but always "my grandmother" and not "the two grandmothers of".
        yield from (form._replace(takes=BOUND) if form.takes == CONSTRUCT else form for form in feminine(stem))


def vowels(entry: Entry) -> str:
    """Return the vocalised spellings of a lemma's forms, where they are more than its own: قَطْرَة has قَطَرَات."""
    match = re.fullmatch(f"(.(.)[^وي]){SUKUN}(.){FATHA}ة", entry.vocalised)
    if not match or entry.tag != "noun":
        return ""
    return " ".join(
        [entry.vocalised, *(f"{match[1]}{each}{match[3]}َات" for each in dict.fromkeys([match[2], FATHA, SUKUN]))]
    )


def name(word: str) -> Iterator[Form]:
    yield Form(word, "name", FREE)
    if not word.endswith(("ا", "ى", "ة", "و")):
        yield Form(word + "ا", "name.accusative", "-")


def feminine(stem: str) -> Iterator[Form]:
    yield from uninflected(stem + "ة", "singular.f")
    yield from _dual(stem + "ت", "dual.f")
    for base in (stem[:-1] + "ي", stem[:-1] + "و") if stem.endswith("ا") else (stem,):
        yield Form(join(base, "ات"), "plural.f", EITHER)


def uninflected(word: str, inflection: str, defective: bool = False) -> Iterator[Form]:
    """Yield the spellings that case and enclitics give one singular or broken plural."""
    changed = {"ة": "ت", "ى": "ا"}.get(word[-1])
    if changed:
        yield Form(word, inflection, FREE)
        yield Form(word[:-1] + changed, inflection, BOUND, free=word)
        return
    yield Form(word, inflection, EITHER)
    if word.endswith("أ"):
        yield Form(word[:-1] + "ئ", inflection, BOUND, free=word)
    elif not word.endswith("ا"):
        yield Form(word + "ا", inflection + ".accusative", "-")
    if defective:
        yield Form(word[:-1], inflection + ".short", "p-")


def guesses() -> Iterator[Lexeme]:
    """Yield the paradigms that a stem which is in no table may follow."""
    stem = ANY_STEM
    yield Lexeme.of(Entry(stem, "noun_prop"), "guess name", [Form(stem, "name", FREE)])
    yield Lexeme.of(Entry(stem + "ة", "noun"), "guess feminine", feminine(stem))
    yield Lexeme.of(Entry(stem, "noun"), "guess noun", decline(Entry(stem, "noun"), ()))
    yield Lexeme.of(Entry(stem, "adj"), "guess adjective", decline(Entry(stem, "adj"), ()))


def _masculine_plural(stem: str) -> Iterator[Form]:
    for ending, takes in (("ون", FREE), ("ين", FREE), ("و", CONSTRUCT), ("ي", CONSTRUCT)):
        yield Form(stem + ending, "plural.m" if takes == FREE else "plural.m.construct", takes)


def _dual(stem: str, inflection: str) -> Iterator[Form]:
    for ending, takes in (("ان", FREE), ("ين", FREE), ("ا", CONSTRUCT), ("ي", CONSTRUCT)):
        yield Form(join(stem, ending), inflection if takes == FREE else inflection + ".construct", takes)
