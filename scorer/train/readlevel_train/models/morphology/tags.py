"""Maps CAMeL's parts of speech, which BAREC's lemma counts use, to Universal Dependencies'."""

from readlevel_train.models.morphology.lexeme import Entry
from readlevel_train.models.morphology.spelling import bare

NOMINAL = frozenset({"noun", "noun_prop", "noun_num", "noun_quant", "adj", "adj_comp", "adj_num"})
_UNIVERSAL = {
    "noun": "NOUN",
    "noun_prop": "PROPN",
    "noun_num": "NUM",
    "noun_quant": "DET",
    "adj": "ADJ",
    "adv": "ADV",
    "verb": "VERB",
    "verb_pseudo": "PART",
    "pron": "PRON",
    "prep": "ADP",
    "conj": "CCONJ",
    "conj_sub": "SCONJ",
    "part": "PART",
    "part_det": "DET",
    "interj": "INTJ",
    "abbrev": "X",
}
# Arabic grammar calls these nouns.
_ADPOSITIONS = frozenset("مع عند بعد قبل بين تحت فوق حول خلال أمام وراء دون ضد نحو لدى عبر أثناء تجاه".split())  # noqa: SIM905


def universal(entry: Entry) -> str:
    if entry.tag == "noun" and bare(entry.vocalised) in _ADPOSITIONS:
        return "ADP"
    return _UNIVERSAL.get(entry.tag) or _UNIVERSAL[entry.tag.split("_")[0]]
