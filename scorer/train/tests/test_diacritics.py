import json
import lzma
import unicodedata

import numpy as np
import onnxruntime
import pytest
from readlevel_train.data import letter_labels, marked_prose, tables, vocalised_text
from readlevel_train.data.diacritic_errors import error_rates, wrong_words
from readlevel_train.data.vocalised_text import Source
from readlevel_train.models.diacritizer import fitting
from readlevel_train.models.diacritizer.examples import Examples
from readlevel_train.models.diacritizer.network import Shape
from readlevel_train.recipes import ar_diacritics


def test_error_rates_count_every_letter() -> None:
    # Of eight letters, the ت and the last ب are wrong. The order of marks and the kasra under إ are not compared.
    rates = error_rates(["كَتَبَ إِلَى ح\u064eب\u0651\u064e"], ["كَتِبَ إلَى ح\u064eب\u064f\u0651"])
    assert rates == pytest.approx((2 / 8, 1 / 5))
    assert error_rates(["ب\u0651\u064eا"], ["ب\u064e\u0651ا"]) == (0, 0)


def test_a_letter_is_labelled_bare_only_where_spelling_wants_it() -> None:
    labels = letter_labels.labels(letter_labels.read(["السُّوق كتاب"]))
    doubled_damma = letter_labels.DOUBLED + letter_labels.VOWELS.index(letter_labels.DAMMA)
    bare = letter_labels.BARE
    assert labels.tolist() == [bare, bare, doubled_damma, bare, letter_labels.SINGLE] + [letter_labels.UNLABELLED] * 4


def test_a_sukun_before_a_silent_alef_becomes_the_vowel_that_is_said() -> None:
    assert vocalised_text.connect("قَالَتْ الْبِنْتُ مِنْ الْبَيْتِ لَهُمْ اسْمٌ مِنْ أَبٍ") == "قَالَتِ الْبِنْتُ مِنَ الْبَيْتِ لَهُمُ اسْمٌ مِنْ أَبٍ"


def test_a_word_is_wrong_by_any_mark_that_editions_agree_on() -> None:
    verdicts = wrong_words("اِسْمُ كِتَاباً إلَى في الْبَيْتِ", "اسْمُ كِتَابًا إِلَى فَي الْبَيْتُ")
    assert list(verdicts) == [(0, False), (6, False), (15, False), (25, True)]


def test_the_exported_graph_learns_and_ignores_padding() -> None:
    lines = ["نَامَ الطِّفْلُ", "ذَهَبَ الْوَلَدُ إِلَى الْبَيْتِ مَسَاءً"]
    examples = Examples.of([Source("lines", lines, 8)])
    settings = fitting.Settings(Shape(4, 8, 64, 64, 64, (1, 2), (3, 1)), steps=120, batch_words=64, rate=0.02)
    network = fitting.fit(examples, settings, 0)
    graph = ar_diacritics.build(network, examples).content.files["marks.onnx"]
    session = onnxruntime.InferenceSession(graph)

    ids, labels = (tensor.numpy() for tensor in fitting.tensors(examples, np.arange(2)))
    together = session.run(None, {"ids": ids})[0]
    letters = examples.bounds[1]
    alone = session.run(None, {"ids": ids[:1, :letters]})[0]
    np.testing.assert_allclose(together[0, :letters], alone[0], atol=1e-4)
    assert (together.argmax(2) == labels)[labels != letter_labels.UNLABELLED].all()


def test_labelled_marks_go_on_the_sentences_that_have_their_digest(tmp_path, monkeypatch) -> None:
    def write(name: str, text: str) -> None:
        (tmp_path / "ar" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "ar" / name).write_bytes(lzma.compress(text.encode()))

    for name in marked_prose.RECORDS:
        write(f"{name}.jsonl.xz", json.dumps({"text": "نام الطفل. دقّ  الباب، 3 مرات!"}))
    write("text/web-stories.txt.xz", "")
    write("prose-marks.tsv.xz", f"digest\tmarks\n{marked_prose.digest('دق الباب، 3 مرات!')}\t4c074044c03")
    monkeypatch.setattr(tables, "LABELS", tmp_path)
    assert [unicodedata.normalize("NFC", line) for line in marked_prose.read(tmp_path)] == [
        unicodedata.normalize("NFC", "دَقَّ الْبَابَ، 3 مَرَّاتٍ!")
    ]
