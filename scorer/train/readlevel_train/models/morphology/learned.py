"""Takes from the annotated texts the forms that no rule makes, most of them broken plurals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

from readlevel_train.models.morphology import nominals
from readlevel_train.models.morphology.gold import Sentence, Word
from readlevel_train.models.morphology.lattice import Position, lattices
from readlevel_train.models.morphology.lexeme import UNKNOWN_VOWELS, Entry, Form, Lexeme
from readlevel_train.models.morphology.lexicon import Lexicon
from readlevel_train.models.morphology.spelling import WORD, bare, key, written
from readlevel_train.models.morphology.tags import NOMINAL

LEAST_SIMILARITY = 0.4


def lexemes(sentences: Iterable[Sentence], lexicon: Lexicon, files: Mapping[str, bytes]) -> dict[Lexeme, set[str]]:
    """Return the lexemes that the labelled words lack, each with the documents that need it."""
    documents = defaultdict(set)
    for sentence in sentences:
        for word in sentence.arabic_words():
            if WORD.fullmatch(bare(word.lemma)):
                documents[word].add(sentence.document)
    entries = defaultdict(list)
    for known in dict.fromkeys(each.entry for each in lexicon.lexemes):
        entries[bare(known.vocalised)].append(known)
    found: dict[Lexeme, set[str]] = defaultdict(set)
    for lattice in lattices([Sentence("", "", tuple(documents))], files):
        for position in lattice[1:-1]:
            lemma = bare(position.word.lemma)
            if all(key(candidate.lemma) != key(lemma) for candidate in position.candidates):
                entry = _entry(position.word, entries[lemma], lexicon.sources.counts)
                if entry and (lexeme := _lexeme(entry, position)):
                    found[lexeme] |= documents[position.word]
    return found


def _entry(word: Word, alike: Sequence[Entry], counts: Mapping[Entry, int]) -> Entry | None:
    new = Entry(word.lemma, word.tag) if word.tag in NOMINAL else None
    return max(alike, key=lambda entry: (entry.tag == word.tag, counts.get(entry, 0)), default=new)


def _lexeme(entry: Entry, position: Position) -> Lexeme | None:
    """Take the base from the word's D3Tok, or else the worker's candidate base that is most similar to the lemma."""
    lemma = written(entry.vocalised)
    cuts = [position.word.segments] if position.word.segments else [each.segments for each in position.candidates]
    bases = [piece for cut in cuts for piece in cut.split() if "+" not in piece]
    similarity, _, base = max((SequenceMatcher(None, lemma, base).ratio(), -len(base), base) for base in bases)
    if similarity < LEAST_SIMILARITY or entry.tag == "verb":
        return None
    if entry.tag not in NOMINAL:
        return Lexeme.of(entry, "learned closed", [Form(base, "-", "pl-")], UNKNOWN_VOWELS)
    if entry.tag == "noun_prop":
        return Lexeme.of(entry, "learned name", nominals.name(base), UNKNOWN_VOWELS)
    inflection = "singular" if key(base) == key(lemma) else "broken"
    vowels = "" if inflection == "singular" else UNKNOWN_VOWELS
    return Lexeme.of(entry, "learned " + inflection, nominals.uninflected(base, inflection), vowels)
