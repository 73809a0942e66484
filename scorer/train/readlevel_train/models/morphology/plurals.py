"""Proposes the broken plurals of a singular. Word frequencies and the ranker sort the real ones from the rest."""

import re
from collections.abc import Iterator

from readlevel_train.models.morphology.spelling import DAMMA, FATHA, KASRA, SHADDA, SUKUN, written

# A singular's shape, where a digit is any letter, and the shapes that its plural may have.
SHAPES = {
    "12": "122 12وة 12وان 12و2 أ12ا2 1ا2 12ا2 أ12 أ12ة 122ة",
    "12ة": "122 12ا2 12ى 12ائ2 12وات 12ا",
    "123": "أ12ا3 12و3 12ا3 أ123 123ان أ123ة 123ة 12ي3",
    "12و": "أ12اء 12اء",
    "12ي": "أ12اء أ12ياء 12ايا 12يان",
    "12ى": "أ12اء",
    "1ا3": "أ1وا3 أ1يا3 1ي3ان 1و3 1يا3 1وا3",
    "1و3": "1يا3 1ي3ان",
    "1ي3": "أ1وا3 1يا3",
    "123ة": "123 12ا3 أ123 12و3 أ12ا3 12ا3ي",
    "12ية": "12ى 12ايا",
    "12وة": "12ى 12اوى",
    "1ا3ة": "1وا3 1وائ3",
    "12اة": "12ى",
    "12ا3": "أ123ة 123 123ان 12ائ3 12ا2ي3",
    "12ا2": "أ12ة",
    "12اء": "أ12ية",
    "12ي3": "123 123اء أ123اء 12ا3 أ123ة 123ان 123ى 12ائ3 أ12ا3",
    "12ي2": "أ12اء أ12ة",
    "12و3": "123 أ123ة 12ائ3 123ان",
    "12ي3ة": "12ائ3 123",
    "12ا3ة": "12ائ3",
    "12و3ة": "12ائ3",
    "1ا23": "12ا3 123ة 1وا23 123اء 12و3 أ12ا3 123ان 123",
    "1ا2ي": "12اة أ12ية",
    "1ائ3": "1ا3ة 1وا3 1يا3",
    "1ا23ة": "1وا23",
    "1ا2ية": "12ايا",
    "1ا2و3": "1وا2ي3",
    "1ا2و3ة": "1وا2ي3",
    "1ا2ي3": "1وا2ي3",
    "1ي2ا3": "1وا2ي3 1يا2ي3",
    "م12": "م1ا2",
    "م12ة": "م1ا2",
    "م1ا3": "م1او3",
    "م1ا3ة": "م1او3 م1ائ3",
    "م1ي3ة": "م1اي3",
    "1234": "12ا34 12ا34ة",
    "1234ة": "12ا34 12ا3ي4",
    "123ى": "12ا3ي 12ا3ى 12ا3",
    "123اة": "12ا3ي",
    "123ا4": "12ا3ي4 12ا34ة",
    "123و4": "12ا3ي4 12ا34ة",
    "123ي4": "12ا3ي4 12ا34ة",
    "123و4ة": "12ا3ي4",
    "123ي4ة": "12ا3ي4",
    "123ا4ة": "12ا3ي4",
    "123ي": "123 أ12ا3 12و3",
    "1234ي": "1234 12ا34ة",
}
# The vowels of the shapes of plurals, commonest first: a, u, i, o for a sukun and ~ for a shadda, as in Buckwalter's
# transliteration. Shapes that differ only in their digits are listed once.
VOWELS = """
    1u2a3 1i2a3 1u2u3 1u2o3 1u2~a3 1a2a3 1a2o3 1i2o3aة 1a2a3aة 1i2a3aة 1u2~aا3 1i2aا3 1a2aا3 1u2uو3 1a2iي3
    أa1o2aا3 أa1o2u3 أa1o2i3aة أa1o2i3aاء أa1i2~aة أa1i2~aاء أa1u2~ 1u2o3aان 1i2o3aان 1iي2aان 1u2a3aاء 1a2o3aى
    1u2aى 1i2aى 1u2aاة 1aا2aة 1uو2 1a2aا3aا 1a2aا3aى 1u2aا3aى 1a2aا3iي 1a2aا3i4 1a2aا3~ 1a2aا3iي4 1a2aا3i4aة 1a2a3aات
""".split()  # noqa: SIM905
# How hamza is written once the letters around it have changed.
RESPELLINGS = (("^أ[أإ]", "آ"), ("(?<=.)[أإ]ا", "آ"), ("اأ(?=.)", "ائ"), ("(?<=[او])[أئ]$", "ء"), ("(?<=.)أو", "ؤو"))


def _matcher(shape: str) -> re.Pattern[str]:
    parts = (
        letter if not letter.isdigit() else f"(?P=r{letter})" if letter in shape[:i] else f"(?P<r{letter}>[^اةى])"
        for i, letter in enumerate(shape)
    )
    return re.compile("".join(parts))


def _template(vowels: str) -> tuple[re.Pattern[str], str]:
    """Return what matches the letters of a shape, and the replacement that adds its marks."""
    letters = re.sub("[auio~]", "", vowels)
    return re.compile(re.sub(r"\d", "([^اةى])", letters)), re.sub(r"\d", r"\\\g<0>", vowels.translate(_MARKS))


_MARKS = str.maketrans("auio~", FATHA + DAMMA + KASRA + SUKUN + SHADDA)
_TEMPLATES = [_template(vowels) for vowels in VOWELS]
_MATCHERS = {shape: _matcher(shape) for shape in SHAPES}


def propose(singular: str) -> Iterator[tuple[str, str]]:
    """Yield each possible plural with the name of its rule."""
    singular = re.sub("^[إا]", "أ", singular).replace("آ", "أا")
    for shape, matcher in _MATCHERS.items():
        if match := matcher.fullmatch(singular):
            radicals = {ord(group[1]): letter for group, letter in match.groupdict().items()}
            for plural_shape in SHAPES[shape].split():
                plural = plural_shape.translate(radicals)
                for pattern, replacement in RESPELLINGS:
                    plural = re.sub(pattern, replacement, plural)
                yield plural, f"{shape}>{plural_shape}"


def vocalise(singular: str, plural: str) -> list[str]:
    """Return the ways to vocalise a plural of a vocalised singular, likeliest first."""
    found = [match.expand(marks) for letters, marks in _TEMPLATES if (match := letters.fullmatch(plural))]
    if len(plural) != 3:
        return found
    if written(singular) == plural + "ة":  # It keeps its first vowel: غُرَف, قِطَع, شَجَر.
        return [each for each in found if each[1] == singular[1]]
    return sorted((each for each in found if each[1] != FATHA), key=lambda each: each[3] != DAMMA)
