"""Adds the listed names to the lexicon, and writes sentences that teach the ranker where a name stands."""

import re
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from readlevel_train.data import arabic_labels
from readlevel_train.models.morphology import nominals
from readlevel_train.models.morphology.gold import EVERYDAY, Sentence, Word
from readlevel_train.models.morphology.lattice import Position, lattices
from readlevel_train.models.morphology.lexeme import Entry, Lexeme
from readlevel_train.models.morphology.lexicon import Lexicon
from readlevel_train.models.morphology.spelling import FATHA, KASRA, SHADDA, SUKUN, WORD, written

TAG = "noun_prop"
# A name is a homonym if an ordinary word of its spelling has this many occurrences, and so many times the name's.
FEWEST_ORDINARY, ORDINARY_RATIO = 12, 4
# So is a name with fewer occurrences whose Zipf frequency with the article is no further below its own than this.
ARTICLE_MARGIN = 0.4
# Sentences in which * can only be a name, and sentences in which it could be another word. A verb before / is a boy's.
CERTAIN = [
    "يا * !",
    "شكرا يا * .",
    "تعال/تعالي يا * .",
    "اسمي * .",
    "أنا اسمي * .",
    "قال/قالت * : نعم .",
    "صديقي/صديقتي * هنا .",
    "ذهب/ذهبت * إلى البيت .",
    "يلعب/تلعب * في الحديقة .",
    "* يحب/تحب القراءة .",
    "رسم/رسمت * شجرة .",
    "أخي/أختي * في الصف .",
    "سأل/سألت * المعلم .",
    "يقرأ/تقرأ * قصة .",
    "جلس/جلست * على الكرسي .",
    "* يلعب/تلعب بالكرة .",
]
OPEN = [
    "هذا/هذه * .",
    "أنا * .",
    "أين * ؟",
    "* في البيت .",
    "الكرة ل* .",
    "جاء أبي و* .",
    "و* هنا .",
    "لعبت مع * .",
    "هذا قلم * .",
    "رأيت * في المدرسة .",
    "قالت الأم ل* : أحسنت .",
    "* تلميذ/تلميذة .",
]
# Sentences in which * is the ordinary word, masculine and feminine.
ORDINARY = {"adj": ("هو ولد * .", "هي بنت * ."), "noun": ("هذا * كبير .", "وجدت * صغيرة .")}
PLACES = ["سافرنا إلى * .", "أعيش في * .", "مدينة * كبيرة .", "وصلت الطائرة من * .", "زرت * ."]


class Name(NamedTuple):
    entry: Entry
    vocalised: str
    kind: str
    """m or f for a given name, or else what it names."""
    homonym: Entry | None
    """The ordinary word that its spelling more often is, if any."""

    is_common: bool
    """Set if BAREC often has it as a name. It then gets more sentences."""

    def lexeme(self) -> Lexeme:
        stem = self.vocalised if self.entry.vocalised.startswith("ال") else _without_article(self.vocalised)
        return Lexeme.of(self.entry, "homonym" if self.homonym else "given", nominals.name(written(stem)), stem)

    def sentences(self) -> Iterator[Sentence]:
        """Yield it in a few of the frames. A homonym stands only where it is certainly a name."""
        if self.kind in ("m", "f"):
            groups = [CERTAIN[:2], CERTAIN] if self.homonym else [CERTAIN, OPEN, *[OPEN[:3]] * (2 * self.is_common)]
        else:
            groups = [PLACES] if self.kind == "place" else [] if self.homonym else [OPEN]
        for number, frames in enumerate(groups):
            frame = frames[(zlib.crc32(self.vocalised.encode()) + 5 * number) % len(frames)]
            yield Sentence(EVERYDAY, frame, tuple(map(self._word, frame.split())))
        if self.homonym and not self.vocalised.startswith("ال") and (ordinary := ORDINARY.get(self.homonym.tag)):
            form = written(self.vocalised)
            frame = ordinary[form.endswith("ة")]
            words = (Word(form, *self.homonym) if slot == "*" else Word(slot) for slot in frame.split())
            yield Sentence(EVERYDAY, frame, tuple(words))

    def _word(self, slot: str) -> Word:
        if "*" in slot:
            return Word(slot.replace("*", written(self.vocalised)), self.entry.vocalised, TAG, inflection="name")
        return Word(slot.split("/")[-1 if self.kind == "f" else 0])


def read(lexicon: Lexicon, files: Mapping[str, bytes]) -> list[Name]:
    """Return the listed names. `files` is a morphology without them, which says what else each may be."""
    rows = [row for row in arabic_labels.names() if WORD.fullmatch(written(row["vowelled"]))]
    words = tuple(Word(written(row["vowelled"])) for row in rows)
    (lattice,) = lattices([Sentence("", "", words)], files)
    counts = lexicon.sources.counts
    found = []
    for row, position in zip(rows, lattice[1:-1], strict=True):
        lemma = _without_article(row["vowelled"])
        spellings = (position.word.form, written(lemma))
        alike = [Entry(each.entry, TAG) for each in position.candidates if each.lemma in spellings]
        counted = [entry for entry in alike if entry in counts]
        entry = max(counted, key=lambda entry: counts[entry], default=Entry(lemma, TAG))
        found.append(
            Name(
                entry,
                row["vowelled"],
                row["kind"],
                _homonym(position, entry, lexicon),
                counts.get(entry, 0) >= FEWEST_ORDINARY,
            )
        )
    return found


def _without_article(name: str) -> str:
    """Return a name's lemma. As in BAREC, that of الرِّياض is رِياض."""
    return re.sub(f"^ال{SUKUN}?([ء-ي])([{FATHA}-{KASRA}]?){SHADDA}?", r"\1\2", name)


def _homonym(position: Position, name: Entry, lexicon: Lexicon) -> Entry | None:
    form, counts, zipf = position.word.form, lexicon.sources.counts, lexicon.sources.zipf
    # Few of a lemma's occurrences are any one inflected form.
    occurrences = {
        Entry(each.entry, each.pos): counts.get(Entry(each.entry, each.pos), 0) / (1 if each.lemma == form else 8)
        for each in position.candidates
        if each.pos != TAG and not each.misspelling and each.guess == "0"
    }
    if not occurrences:
        return None
    commonest = max(occurrences, key=lambda entry: occurrences[entry])
    is_common = occurrences[commonest] >= max(FEWEST_ORDINARY, ORDINARY_RATIO * counts.get(name, 0))
    takes_article = zipf.get("ال" + form, 0) >= zipf.get(form, 9) - ARTICLE_MARGIN
    is_rare_name = counts.get(name, 0) < FEWEST_ORDINARY or form.startswith("ال")
    return commonest if is_common or (is_rare_name and (takes_article or lexicon.is_listed(commonest))) else None
