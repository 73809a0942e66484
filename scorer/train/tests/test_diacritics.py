import lzma
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from readlevel_train.data import letter_labels, vocalised_text
from readlevel_train.data.diacritic_errors import error_rates
from readlevel_train.data.noun_vocaliser import Lexicon
from readlevel_train.models.diacritizer import fitting
from readlevel_train.recipes import ar_diacritics


def test_error_rates_count_every_letter() -> None:
    # Of eight letters, the ت and the last ب are wrong. The order of marks and the kasra under إ are not compared.
    rates = error_rates(["كَتَبَ إِلَى ح\u064eب\u0651\u064e"], ["كَتِبَ إلَى ح\u064eب\u064f\u0651"])
    assert rates == pytest.approx((2 / 8, 1 / 5))
    assert error_rates(["ب\u0651\u064eا"], ["ب\u064e\u0651ا"]) == (0, 0)


def test_a_letter_is_labelled_bare_only_where_spelling_wants_it() -> None:
    labels = letter_labels.labels(letter_labels.read(["السُّوق كتاب"]))
    doubled_damma = letter_labels.DOUBLED + letter_labels.VOWELS.index(letter_labels.DAMMA)
    assert (
        labels.tolist()
        == [letter_labels.BARE, letter_labels.BARE, doubled_damma, letter_labels.BARE] + [letter_labels.UNLABELLED] * 5
    )


def test_a_sukun_before_a_silent_alef_becomes_the_vowel_that_is_said() -> None:
    assert vocalised_text.connect("قَالَتْ الْبِنْتُ مِنْ الْبَيْتِ لَهُمْ اسْمٌ مِنْ أَبٍ") == "قَالَتِ الْبِنْتُ مِنَ الْبَيْتِ لَهُمُ اسْمٌ مِنْ أَبٍ"


def test_the_lexicon_marks_only_nouns_that_are_in_no_doubt(tmp_path: Path) -> None:
    path = tmp_path / "lemmas.csv.xz"
    path.write_bytes(lzma.compress("Lemma,POS,1\nكِتاب,noun,9\nذَهَب,noun,5\nذَهَب,verb,9\n".encode()))
    assert Lexicon(path).vocalise("وذهب بالكتاب") == "وذهب بِالْكِتَاب"


def test_the_exported_graph_learns_and_ignores_padding() -> None:
    lines = ["نَامَ الطِّفْلُ", "ذَهَبَ الْوَلَدُ إِلَى الْبَيْتِ مَسَاءً"]
    examples = fitting.Examples.of([vocalised_text.Source("lines", lines, 4)])
    network = fitting.fit(examples, ["lines"], epochs=25, seed=0)
    session = onnxruntime.InferenceSession(
        ar_diacritics.build(network, examples.vocabularies).content.files["marks.onnx"]
    )

    ids, labels = (tensor.numpy() for tensor in examples.tensors(np.arange(2)))
    together = session.run(None, {"ids": ids})[0]
    letters = examples.bounds[1]
    alone = session.run(None, {"ids": ids[:1, :letters]})[0]
    np.testing.assert_allclose(together[0, :letters], alone[0], atol=1e-4)
    assert (together.argmax(2) == labels)[labels != letter_labels.UNLABELLED].all()
