"""Respells a word as it reads when it is typed on another keyboard, or decoded with the wrong encoding."""

import unicodedata
import zlib

TONES = "\u0300\u0309\u0303\u0301\u0323"
"""Grave, hook, tilde, acute and dot, in the order of the tables below."""

_TCVN3_ROWS = {
    "a": "aµ¶·¸¹",
    "ă": "¨»¼½¾Æ",
    "â": "©ÇÈÉÊË",
    "e": "eÌÎÏÐÑ",
    "ê": "ªÒÓÔÕÖ",
    "i": "i×ØÜÝÞ",
    "o": "oßáâãä",
    "ô": "«åæçèé",
    "ơ": "¬êëìíî",
    "u": "uïñòóô",
    "ư": "\xadõö÷øù",
    "y": "yúûüýþ",
}
_VNI_TONES = ["", *"øûõùï"]
_VNI_ROWS = (
    {vowel: [base + tone for tone in _VNI_TONES] for vowel, base in zip("aeouyơư", "aeouyôö", strict=True)}
    | {vowel: [base + mark for mark in "âàåãáä"] for vowel, base in zip("âêô", "aeo", strict=True)}
    | {"ă": ["a" + mark for mark in "êèúüéë"], "i": [*"iìæóíò"]}
)
_RARE_ARABIC_LETTERS = "ټځڅډړږښګڼېۍەێۆڵڕۇۈۋڀٺٽٿڃڄڇڊڌڍڏڙڦڪڱڳڻ"
"""Of Pashto, Kurdish, Uyghur and Sindhi."""


def _by_letter(rows: dict[str, str] | dict[str, list[str]]) -> dict[str, str]:
    return {
        unicodedata.normalize("NFC", vowel + tone): written
        for vowel, row in rows.items()
        for tone, written in zip(["", *TONES], row, strict=True)
    }


_TCVN3 = str.maketrans(_by_letter(_TCVN3_ROWS) | {"đ": "®"})
_VNI = str.maketrans(_by_letter(_VNI_ROWS) | {"đ": "ñ", "ỵ": "î"})


def tcvn3(word: str) -> str:
    return word.translate(_TCVN3)


def vni(word: str) -> str:
    return word.translate(_VNI)


def windows_1258(word: str) -> str:
    """Return a Vietnamese word as Windows-1252 shows it. Windows-1258 writes most tones as marks of their own."""
    letters = (each if each.encode("cp1258", "ignore") else without_tones(each) + _tone(each) for each in word)
    return _as_western("".join(letters), "cp1258")


def windows_1256(word: str) -> str:
    return _as_western(word, "cp1256")


def iso_8859_6(word: str) -> str:
    return _as_western(word, "iso8859_6")


def without_tones(word: str) -> str:
    return unicodedata.normalize("NFC", "".join(c for c in unicodedata.normalize("NFD", word) if c not in TONES))


def without_marks(word: str) -> str:
    """Return a Vietnamese word without tones and vowel marks. It keeps the bar of đ."""
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def ascii_only(word: str) -> str:
    return without_marks(word).replace("đ", "d")


def persian_keyboard(word: str) -> str:
    return word.translate(str.maketrans("يىك", "ییک"))


def arabic_keyboard(word: str) -> str:
    return word.translate(str.maketrans("یک", "يك"))


def rare_letter(word: str) -> str:
    """Put a rare letter of the Arabic script into every other word, to stand in for languages with no word list."""
    choice = zlib.crc32(word.encode())
    at, letter = (choice >> 1) % len(word), _RARE_ARABIC_LETTERS[(choice >> 8) % len(_RARE_ARABIC_LETTERS)]
    return word[:at] + letter + word[at + 1 :] if choice & 1 else word


def _tone(letter: str) -> str:
    return "".join(mark for mark in unicodedata.normalize("NFD", letter) if mark in TONES)


def _as_western(word: str, encoding: str) -> str:
    return word.encode(encoding, "ignore").decode("cp1252", "ignore")
