"""The analysis trainer, on a treebank of three sentences and through the real worker."""

import lzma
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from readlevel_train import bundle
from readlevel_train.data import alignment, frequencies, treebank
from readlevel_train.data.ngrams import Corpus, ngrams_of
from readlevel_train.data.vocabulary import Vocabulary
from readlevel_train.errors import InputError
from readlevel_train.models.tagger.fitting import Settings, Tagger
from readlevel_train.models.tagger.network import Column
from readlevel_train.recipes import analysis_bundle, en_analysis, vi_analysis

VIETNAMESE = {
    "Học sinh đọc sách.": "Học_sinh/NOUN/2 đọc/VERB/0 sách/NOUN/2 ./PUNCT/2",
    "Tôi học 2 bài rất khó": "Tôi/PRON/2 học/VERB/0 2/NUM/4 bài/NOUN/2 rất/ADV/6 khó/ADJ/4",
    "Ở Hà Nội, trời mưa!": "Ở/ADP/2 Hà_Nội/PROPN/5 ,/PUNCT/2 trời/NOUN/5 mưa/VERB/0 !/PUNCT/5",
}


def trees(folder: Path, sentences: dict[str, str]) -> list[treebank.Tree]:
    lines = []
    for text, words in sentences.items():
        lines.append(f"# text = {text}")
        for number, word in enumerate(words.split(), 1):
            form, upos, head = word.replace("_", " ").split("/")
            lines.append("\t".join([str(number), form, form, upos, "_", "_", head, "dep", "_", "_"]))
        lines.append("")
    (folder / "tiny.conllu.xz").write_bytes(lzma.compress(bundle.lines(lines)))
    return treebank.read(folder / "tiny.conllu.xz")


@pytest.fixture(scope="module")
def tagger(tmp_path_factory: pytest.TempPathFactory) -> Tagger:
    aligned = alignment.align("vi", trees(tmp_path_factory.mktemp("treebank"), VIETNAMESE), vi_analysis.tag_of)
    columns = [
        Column.blank(name, Vocabulary.of(value for each in aligned for value in each.columns[name] if value), 8)
        for name in ("form", "shape", "pair")
    ]
    return Tagger(columns, aligned, Settings(epochs=80, batch_tokens=8, dropout=0, rate=1e-2))


def test_the_worker_reads_back_what_the_tagger_learned(tagger: Tagger, tmp_path: Path) -> None:
    files = dict.fromkeys((frequencies.WORDS, "syllables.tsv.gz"), frequencies.file({"học": 6.0}, {"s": {"học"}}))
    scores = analysis_bundle.measure(analysis_bundle.build("vi", "a test", tagger, files), trees(tmp_path, VIETNAMESE))
    assert (scores["words"], scores["upos"], scores["uas"]) == (100, 100, 100)


def test_padding_does_not_change_the_graphs_output(tagger: Tagger) -> None:
    session = onnxruntime.InferenceSession(tagger.export().files["tagger.onnx"])
    ids = np.random.default_rng(0).integers(1, 5, (2, 9, 3), dtype=np.int32)
    ids[0, 4:] = 0
    together, alone = (session.run(None, {"ids": each})[0] for each in (ids, ids[:1, :4]))
    np.testing.assert_allclose(together[0, :4], alone[0], atol=1e-4)


def test_a_compound_takes_the_tag_and_head_of_its_chief_part(tmp_path: Path) -> None:
    words = "Well/ADV/3 -/PUNCT/3 fed/ADJ/4 cats/NOUN/7 do/AUX/7 n't/PART/7 beg/VERB/0"
    [example] = alignment.align("en", trees(tmp_path, {"Well-fed cats don't beg": words}), en_analysis.tag_of)
    assert [(word.form, word.gold.upos, word.head) for word in example.words] == [
        ("well-fed", "ADJ", 1),
        ("cats", "NOUN", 3),
        ("don't", "AUX", 3),
        ("beg", "VERB", -1),
    ]


def test_a_treebank_without_its_text_is_refused(tmp_path: Path) -> None:
    with pytest.raises(InputError, match=r"tiny\.conllu\.xz holds no sentence"):
        trees(tmp_path, {"Another text": "Mưa/VERB/0"})


def test_ngrams_are_found_within_sentences_and_the_longest_wins() -> None:
    corpus = Corpus([["a", "b", "c", "a"], ["b", "a", "b"]])
    assert np.count_nonzero(corpus.find(ngrams_of(["a b", "x y"], 2), 2)) == 2
    counts, _ = corpus.segment({"a b", "a b c", "x y z w"})
    assert counts == {"a b c": 1, "a b": 1, "a": 1, "b": 1}
