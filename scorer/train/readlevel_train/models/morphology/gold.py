"""Reads the annotated texts, and holds a fifth of their documents out."""

import itertools
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import conllu

from readlevel_train.data import arabic_labels, tables
from readlevel_train.models.morphology.sources import own_lines
from readlevel_train.models.morphology.spelling import WORD, bare, without_sense

WIKINEWS, PUD, EVERYDAY = "WikiNews", "UD PUD", "everyday"
BAREC_TRAIN, BAREC_DEV = "BAREC agreement subset, train", "BAREC agreement subset, dev"
VOWELLED = "vowelled"
TANWEEN = re.compile("[\u064b-\u064d]")
PUD_TAGS = {"NOUN": "noun", "PROPN": "noun_prop", "ADJ": "adj", "VERB": "verb", "AUX": "verb"}
PUD_ASPECTS = {"Perf": "perfect", "Imp": "imperfect"}
PUD_PROCLITICS = frozenset("وفبلكس")
D3TOK_WORD = re.compile(rf"(?:{WORD.pattern}\+ )*{WORD.pattern}(?: \+{WORD.pattern})*")


@dataclass(frozen=True)
class Word:
    """A token and what its source says of it. What the source does not say is empty."""

    form: str
    lemma: str = ""
    tag: str = ""
    segments: str = ""
    inflection: str = ""
    """The start of its inflection's name."""
    enclitic: str = ""
    vocalised: str = ""
    may_be_name: bool = True


@dataclass(frozen=True)
class Sentence:
    source: str
    document: str
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.vocalised or word.form for word in self.words)

    @property
    def fold(self) -> int:
        """Return its document's fold, from 0 to 4, or -1 for the sentences that are never measured."""
        return -1 if self.source == EVERYDAY else zlib.crc32(self.document.encode()) % 5

    @property
    def held_out(self) -> bool:
        if self.source == VOWELLED:
            return arabic_labels.is_held_out(self.document)
        return self.source == BAREC_DEV or self.fold == 0

    def arabic_words(self) -> Iterator[Word]:
        """Yield a word for each of the worker's tokens of Arabic letters. Parts of a mixed token have no labels."""
        for word in self.words:
            parts = WORD.findall(bare(word.form))
            yield from [word] if parts == [word.form] else map(Word, parts)


def read(data: Path) -> list[Sentence]:
    """Return the sentences that hold an Arabic word. BAREC's sentences from WikiNews are read from WikiNews alone."""
    sentences = [
        *_wikinews(data / "ar/morphology/wikinews-lemmas.csv.xz"),
        *_pud(data / "ar/morphology/ud-pud.conllu.xz"),
        *_barec(data / "ar/barec/agreement-subset.csv"),
        *_everyday(),
        *_vowelled(),
    ]
    return [sentence for sentence in sentences if WORD.search(sentence.text)]


def _wikinews(path: Path) -> Iterator[Sentence]:
    """The file does not mark its articles, so ten sentences in a row stand for one."""
    rows = tables.read_rows(path, ["sentence_index", "word", "gold_lex", "gold_pos"])
    for index, group in itertools.groupby(rows, lambda row: row.integer("sentence_index", 0, 10**9)):
        words = tuple(Word(bare(row["word"]), row["gold_lex"], row["gold_pos"]) for row in group)
        yield Sentence(WIKINEWS, f"wikinews-{index // 10}", words)


def _pud(path: Path) -> Iterator[Sentence]:
    for tree in conllu.parse(tables.read_text(path)):
        words: list[list[conllu.Token]] = []
        joined = False
        for token in tree:
            is_word = bool(WORD.fullmatch(bare(token["form"])))
            if joined and is_word:
                words[-1].append(token)
            else:
                words.append([token])
            joined = is_word and (token["misc"] or {}).get("SpaceAfter") == "No"
        yield Sentence(PUD, tree.metadata["sent_id"][:6], tuple(map(_pud_word, words)))


def _pud_word(pieces: list[conllu.Token]) -> Word:
    """Join a word's pieces. The lemma is the base's LId, unless that has sense 0, which marks a guess."""
    form = bare("".join(piece["form"] for piece in pieces))
    base = next((piece for piece in pieces if piece["form"] not in PUD_PROCLITICS), pieces[-1])
    identifier = (base["misc"] or {}).get("LId") or "_0"
    if identifier.endswith("_0") or (base is not pieces[0] and base["upos"] == "PRON"):
        return Word(form)
    features = base["feats"] or {}
    inflection = PUD_ASPECTS.get(features.get("Aspect", ""), "dual" if features.get("Number") == "Dual" else "")
    return Word(form, without_sense(identifier), PUD_TAGS.get(base["upos"], ""), inflection=inflection)


def _barec(path: Path) -> Iterator[Sentence]:
    for row in tables.read_rows(path, ["Word", "Lex", "D3Tok", "Document", "Source", "split"]):
        forms = re.findall(rf"{WORD.pattern}|[^\sء-يٱ]+", row["Word"])
        lemmas, segments = WORD.findall(row["Lex"]), D3TOK_WORD.findall(row["D3Tok"])
        if row["Source"] != "WikiNews" and len(WORD.findall(row["Word"])) == len(lemmas) == len(segments):
            labels = ((lemma, "", pieces) for lemma, pieces in zip(lemmas, segments, strict=True))
            words = tuple(Word(form, *next(labels)) if WORD.match(form) else Word(form) for form in forms)
            yield Sentence(BAREC_DEV if row["split"] == "dev" else BAREC_TRAIN, row["Document"], words)


def _everyday() -> Iterator[Sentence]:
    for line in own_lines("everyday.txt"):
        labels = ((word + "////").split("/")[:5] for word in line)
        words = (Word(form, lemma, tag, "", inflection, enclitic) for form, lemma, inflection, enclitic, tag in labels)
        yield Sentence(EVERYDAY, " ".join(line), tuple(words))


def _vowelled() -> Iterator[Sentence]:
    """Their only labels are their marks, which rule out most wrong candidates."""
    kinds = {bare(row["vowelled"]): row["kind"] for row in arabic_labels.names()} | dict.fromkeys(["الله", "لله"], "")
    names = {proclitic + name: kind for name, kind in kinds.items() for proclitic in ("و", "ل", "ب", "ف", "ول")} | kinds

    def word(token: str) -> Word:
        # Only given names and places are likely here, and only a boy's takes a tanween.
        kind = names.get(bare(token), "family")
        may_be_name = kind == "m" or (kind != "family" and not TANWEEN.search(token))
        return Word(bare(token), vocalised=token, may_be_name=may_be_name)

    for line in arabic_labels.vowelled_sentences("vowelled-sentences.txt.xz"):
        yield Sentence(VOWELLED, line, tuple(map(word, re.findall(r"[ء-\u0652]+|\S", line))))
