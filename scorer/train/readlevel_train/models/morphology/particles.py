"""The closed classes: prepositions, pronouns, conjunctions and the like, which are listed form by form."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from readlevel_train.models.morphology.lexeme import Entry, Form, Lexeme
from readlevel_train.models.morphology.sources import Sources
from readlevel_train.models.morphology.spelling import from_buckwalter, without_ending, written
from readlevel_train.models.morphology.tags import NOMINAL

OPEN = NOMINAL | {"verb"}
# The classes of CAMeL Morph whose rows are whole words, and the clitics that they take.
CLASSES = {
    "[STEM]": "pl-sv",
    "[STEM-CONJ]": "l-",
    "[STEM-CONJ-PREP]": "pl-",
    "[STEM-CONJ-PRON]": "l-sv",
    "[STEM-STANDALONE]": "-",
}
# Forms that CAMeL Morph makes by rule: a lemma, the word, its base and its enclitic.
COMPOSED = (
    ("عَلَى", "علي", "على", "ي"),
    ("إِلَى", "إلي", "إلى", "ي"),
    ("فِي", "في", "في", "ي"),
    ("لَدَى", "لدي", "لدى", "ي"),
    ("مِن", "مني", "من", "ني"),
    ("مِن", "منا", "من", "نا"),
    ("عَن", "عني", "عن", "ني"),
    ("عَن", "عنا", "عن", "نا"),
)
# Commands that have no other tense, which CAMeL Morph leaves out: the lemma, then its forms.
COMMANDS = (("هات", "هات", "هاتي", "هاتوا", "هاتيا"),)
# A demonstrative that nobody writes, and that would take the counts of هذا for the command.
ARCHAIC = "haAti"
BEFORE_PRONOUN = ("على", "إلى", "لدى")


def lexemes(sources: Sources, counted: Callable[[str, Iterable[str]], list[Entry]]) -> Iterator[Lexeme]:
    """Yield a lexeme for each form. `counted` finds a lemma's entries in the counts."""
    closed = {entry.tag for entry in sources.counts} - OPEN
    forms: list[tuple[Entry, Form]] = []
    vowels: dict[tuple[Entry, Form], list[str]] = defaultdict(list)
    for row in sources.camel["Other-LEX"]:
        if (
            row["CLASS"] in CLASSES
            and "+_" not in row["D3TOK"]
            and "ay" not in row["COND-S"]
            and row["FORM"] != ARCHAIC
        ):
            vocalised, tag = from_buckwalter(row["LEMMA"]), row["FEAT"].split()[0].removeprefix("pos:")
            entries = counted(vocalised, closed if tag in closed else {tag}) or [Entry(vocalised, tag)]
            forms += [(entry, _form(row)) for entry in entries]
            for entry in entries:
                vowels[entry, _form(row)].append(without_ending(from_buckwalter(row["FORM"])))
    for vocalised, word, free, fused in COMPOSED:
        entries = counted(vocalised, {"prep", "noun"})
        forms += [(entry, Form(word, "-", "-", free=free, fused=fused)) for entry in entries]
    listed = {(entry, form.written) for entry, form in forms}
    for entry in sources.counts:
        word = written(entry.vocalised)
        if entry.tag in closed and (entry, word) not in listed:
            forms.append((entry, Form(word, "-", "pl-")))
        if word in BEFORE_PRONOUN:
            forms.append((entry, Form(word[:-1] + "ي", "-", "ls", free=word)))
    for vocalised, *words in COMMANDS:
        persons = zip(words, ("2ms", "2fs", "2mp", "2d"), strict=True)
        commands = (Form(word, "imperative." + person, "-v") for word, person in persons)
        yield Lexeme.of(Entry(vocalised, "verb"), "command", commands)
    for entry, form in forms:
        spellings = dict.fromkeys(vowels[entry, form] or [without_ending(entry.vocalised)])
        yield Lexeme.of(entry, "closed", [form], " ".join(spellings))


def _form(row: Mapping[str, str]) -> Form:
    word = written(from_buckwalter(row["FORM"]))
    free, _, fused = (written(from_buckwalter(piece)) for piece in row["D3TOK"].partition("_+"))
    if fused:
        return Form(word, "-", "pl-", free=free, fused=fused)
    return Form(word, "-", "ls" if row["COND-T"].startswith("enc0") else CLASSES[row["CLASS"]])
