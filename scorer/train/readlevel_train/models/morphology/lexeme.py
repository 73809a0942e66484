"""A lemma's written forms, and how they come apart into a stem and a paradigm."""

import os
from collections.abc import Iterable
from typing import NamedTuple

ANY_STEM = "*"
UNKNOWN_VOWELS = "-"
ENCLITIC_KINDS = "-sv"


class Entry(NamedTuple):
    """A vocalised lemma and its CAMeL part of speech."""

    vocalised: str
    tag: str


class Form(NamedTuple):
    written: str
    name: str
    takes: str
    """The clitics that it takes: (p)reposition, (a)rticle, (f)uture, the partic(l)es أ and ل, and after it
    nothing (-), a posse(s)sive or a (v)erb's object."""
    prefix: str = ""
    free: str = ""
    """Its spelling without an enclitic, where that differs."""
    fused: str = ""
    """An enclitic that `written` holds."""


Paradigm = tuple[tuple[str, ...], ...]


class Lexeme(NamedTuple):
    entry: Entry
    origin: str
    stem: str
    paradigm: Paradigm
    vowels: str = ""
    """Vocalised spellings of the start of its forms, with spaces between. Empty means the lemma's."""

    @classmethod
    def of(cls, entry: Entry, origin: str, forms: Iterable[Form], vowels: str = "") -> "Lexeme":
        """Take the forms' common start as the stem. Of forms that are written alike, the first is kept."""
        rows = list(_distinct(forms))
        spellings = [spelling for row in rows for spelling in (row.written, row.free) if spelling]
        stem = os.path.commonprefix(spellings)  # noqa: RUF071
        cut = len(stem)
        paradigm = tuple(
            (row.prefix, row.written[cut:], (row.free or row.written)[cut:], row.fused, row.takes, row.name)
            for row in rows
        )
        return cls(entry, origin, stem, paradigm, vowels)

    def spellings(self) -> Iterable[str]:
        return (prefix + self.stem + ending for prefix, ending, *_ in self.paradigm)


def _distinct(forms: Iterable[Form]) -> Iterable[Form]:
    taken: dict[tuple[str, str, str], str] = {}
    for form in forms:
        spelling = (form.prefix, form.written, form.fused)
        earlier = taken.get(spelling)
        takes = form.takes if earlier is None else "".join(kind for kind in form.takes if kind not in earlier)
        enclitics = "".join(kind for kind in takes if kind in ENCLITIC_KINDS)
        if enclitics:
            taken[spelling] = (earlier or "") + enclitics
            yield form if earlier is None else form._replace(takes=takes)
