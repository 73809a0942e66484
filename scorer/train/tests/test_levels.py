"""The parts of the Arabic trainer, and `fit` from a BAREC file to levels served by the worker."""

import csv
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from readlevel_train import bundle, calibration, training, worker
from readlevel_train.__main__ import main
from readlevel_train.calibration import Calibration
from readlevel_train.data import barec
from readlevel_train.data.barec import LEVELS, Sentence
from readlevel_train.data.teacher_labels import TeacherLabels
from readlevel_train.errors import InputError
from readlevel_train.models import losses
from readlevel_train.models.sentence import barec_bundle, lemmas, small
from readlevel_train.models.sentence.lemma_table import LemmaTable
from readlevel_train.models.sentence.model import Examples
from readlevel_train.recipes import fit, teacher
from sklearn.metrics import cohen_kappa_score
from transformers import AutoConfig, AutoModel, BertTokenizer

WORDS = {
    3: ["بيت", "قطة", "ولد", "باب", "شمس", "قمر"],
    9: ["رحلة", "مسابقة", "نصيحة", "مغامرة"],
    15: ["استقراء", "بيروقراطية", "أكسدة", "فلسفة"],
}


def invented(count: int) -> list[Sentence]:
    """Return sentences that each have the level of their hardest word, five to a document."""
    chance, sentences = random.Random(count), []
    for number in range(count):
        level = chance.choice([each for each in WORDS if each < 15 or number // 5 % 2])
        words = [*chance.choices(WORDS[3], k=chance.randint(1, 4)), chance.choice(WORDS[level])]
        sentences.append(Sentence(str(number), " ".join(chance.sample(words, len(words))), level, f"d{number // 5}"))
    return sentences


def saved(path: Path, sentences: list[Sentence]) -> str:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = ([each.id, each.text, each.level, each.document] for each in sentences)
        csv.writer(file).writerows([["ID", "Sentence", "Readability_Level_19", "Document"], *rows])
    return str(path)


def served(folder: Path, texts: list[str]) -> worker.Json:
    message = {"id": "1", "language": "ar", "model": folder.name, "sentences": texts, "include": ["words"]}
    (result,) = worker.score([message], folder)
    return result


def test_kappa_equals_the_reference() -> None:
    gold, given = np.random.default_rng(0).choice([1, 2, 5, 9], (2, 200))
    reference = cohen_kappa_score(gold, given, labels=range(1, 10), weights="quadratic")
    assert worker.evaluate(gold, given).qwk == pytest.approx(reference)


def test_folds_keep_documents_whole_and_come_out_even() -> None:
    folds = barec.folds(invented(200), 5, seed=0)
    assert folds.tolist() == np.repeat(folds[::5], 5).tolist()
    assert np.bincount(folds).tolist() == [40] * 5


@pytest.mark.parametrize("name", losses.LOSSES)
def test_a_loss_grows_with_the_error(name: str) -> None:
    guesses = np.array([7, 8, 14])
    output = torch.tensor(guesses[:, None] if name == "regression" else 6 * losses.one_hot(guesses, LEVELS)).float()
    exact, near, far = losses.LOSSES[name](output, torch.tensor(losses.one_hot(np.full(3, 7), LEVELS)))
    assert exact < near
    assert near == pytest.approx(far) if name == "ce" else near < far


def test_cuts_undo_squeezed_scores() -> None:
    chance = np.random.default_rng(0)
    gold = chance.integers(1, LEVELS + 1, 4000)
    cuts = calibration.fit_cuts(5 + 0.5 * gold + chance.normal(0, 0.6, len(gold)), gold, LEVELS)
    assert cuts[1:-1] == pytest.approx((5 + 0.5 * np.arange(2.5, LEVELS - 1)).tolist(), abs=0.2)


def test_training_weighs_examples_and_learns_soft_targets() -> None:
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Embedding(2, 3), torch.nn.Flatten())
    rows, targets = [torch.ones(1, 1, dtype=torch.int32)] * 2, np.array([[0.8, 0.2, 0], [0, 0.2, 0.8]])
    schedule = training.Schedule(epochs=200, rate=0.1, batch=2, decay=0)
    training.train_rows(module, rows, targets, losses.cross_entropy, schedule, 0, weights=np.array([3.0, 1]))
    assert torch.tensor(training.predict(module, rows))[0].softmax(0).tolist() == pytest.approx(
        [0.6, 0.2, 0.2], abs=0.01
    )


def test_a_training_sentence_never_sees_its_own_documents_labels() -> None:
    sentences = [Sentence("1", "", 17, "one"), Sentence("2", "", 2, "two")]
    examples = Examples("lex", sentences, [{"text": ["shared", "own"]}, {"text": ["shared"]}])
    lemma_table = LemmaTable(examples, "text", {})
    shared, own = lemma_table.table[lemma_table.held_out_ids(examples)[0]]
    assert own.tolist() == lemma_table.table[lemma_table.vocabulary.ids(["never seen"])[0]].tolist()
    assert shared.tolist() == lemma_table.difficulty.statistics(losses.one_hot(np.array([2]), LEVELS))[0].tolist()


def test_a_common_lemmas_one_easy_occurrence_is_skipped() -> None:
    rare, common = (lemmas.count([["x"]] * (1 + times), [2, *[11] * times])["x"] for times in (3, 30))
    assert (lemmas.word_level(rare), lemmas.word_level(common)) == (2, 11)


@pytest.mark.parametrize(
    "content",
    [
        'Sentence,Readability_Level_19\n"نام, قام",3\n',
        "\ufeffMy corpus\r\n\r\n sentence ;READABILITY_LEVEL_19;\r\n;;\r\nنام, قام ; 3.0;\r\n",
        "Readability_Level_19\tSentence\r٣\tنام, قام",
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path: Path, content: str) -> None:
    (path := tmp_path / "train.csv").write_bytes(content.encode())
    assert [(each.text, each.level) for each in barec.read_sentences(path)] == [("نام, قام", 3)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Text,Level\na,1\n", "no header with the columns Sentence"),
        (b"Sentence,Readability_Level_19\n", "no sentences"),
        (b'Sentence,Readability_Level_19\n"a\nb",1\nc,20\n', "line 4: Readability_Level_19 is '20'"),
        (b"Sentence,Readability_Level_19\na,1,2\n", "line 2: 3 cells under 2 columns"),
        (b'Sentence,Readability_Level_19\n"a,1\nb,2\n', "line 2: unexpected end"),
        ("Sentence,Readability_Level_19\nنام,1\n".encode("cp1256"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_cause(tmp_path: Path, content: bytes, message: str) -> None:
    (path := tmp_path / "train.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        barec.read_sentences(path)


def test_fit_writes_a_bundle_that_has_learned(tmp_path: Path) -> None:
    assert main(["fit", "--train", saved(tmp_path / "train.csv", invented(600)), "--out", str(tmp_path / "own")]) == 0
    result = served(tmp_path / "own", ["بيت ولد", "بيت رحلة", "بيت أكسدة"])
    assert [each["level"] for each in result["sentences"]] == pytest.approx([3, 9, 15], abs=1)
    assert [word["level"] for word in result["sentences"][2]["words"]] == [3, 15]
    assert "120 sentences" in (tmp_path / "own" / bundle.CARD).read_text(encoding="utf-8")


def tiny_encoder(folder: Path, kind: str) -> str:
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(word for words in WORDS.values() for word in words)]
    sizes: worker.Json = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(pieces), pad_token_id=0, **sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer = BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}, do_lower_case=False)
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_fit_fine_tunes_an_encoder(tmp_path: Path) -> None:
    model = tiny_encoder(tmp_path / "bert", "bert")
    options = ["--model", model, "--loss", "regression", "--rate", "0.01", "--epochs", "15"]
    assert main(["fit", "--train", saved(tmp_path / "a.csv", invented(600)), "--out", f"{tmp_path}/own", *options]) == 0
    result = served(tmp_path / "own", ["بيت ولد", "بيت رحلة", "بيت أكسدة"])
    assert [each["level"] for each in result["sentences"]] == pytest.approx([3, 9, 15], abs=1)


def test_fit_refuses_to_measure_on_its_training_documents(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    file = saved(tmp_path / "train.csv", invented(100))
    assert main(["fit", "--train", file, "--dev", file, "--out", str(tmp_path / "own")]) == 1
    assert "every document of --train is also in" in capsys.readouterr().err


def test_a_calibrated_bundle_is_as_confident_as_it_is_right_and_keeps_the_documents_mean() -> None:
    chance = random.Random(0)
    noisy = [replace(each, level=each.level + chance.choice([-2, 0, 0, 2])) for each in invented(700)]
    model = fit.fit(Examples.of(noisy[:400], "morph"), small.build, "ce", 0, epochs=4)
    uncalibrated = barec_bundle.build("own", "", model.export("sentence"), {"بيت": np.ones(LEVELS)})
    fitted, held_out = Calibration(uncalibrated, noisy[400:], LEVELS).bundle, calibration.HeldOut(noisy[400:])
    results = fitted.score(held_out.messages)
    agreement = calibration.Measured(held_out, results).sentences()
    assert agreement.qwk > 0.85
    assert calibration.column(results, "confidence").mean() == pytest.approx(agreement.within_one, abs=0.02)
    assert "head" in fitted.content.levels
    assert np.mean([each["level"] for each in results]) == pytest.approx(held_out.document_gold.mean(), abs=0.6)


def test_a_teacher_labels_each_kind_of_file(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    model = tiny_encoder(tmp_path / "encoder", "xlm-roberta")
    (tmp_path / "lines.txt").write_text("بيت\tولد\n\n...\n1. «بَيْت رِحْلَة».\nبيت\tولد\n", encoding="utf-8")
    (tmp_path / "books.jsonl").write_text('{"text": "قمر باب. بيت أكسدة."}\n', encoding="utf-8")
    train = saved(tmp_path / "train.csv", invented(400))

    def label(out: str, *options: str) -> int:
        return main(["teacher", "--model", model, "--train", train, "--out", str(tmp_path / out), *options])

    texts = ["--text", str(tmp_path / "lines.txt"), str(tmp_path / "books.jsonl")]
    assert label("a.tsv.xz", *texts, "--seeds", "1", "2", "--rate", "0.01", "--epochs", "10", "--batch", "32") == 0
    labels = TeacherLabels.read(tmp_path / "a.tsv.xz")
    assert labels.sources == ("lines", "lines", "books", "books")
    assert labels.texts == ("بيت ولد", "1. «بَيْت رِحْلَة».", "قمر باب.", "بيت أكسدة.")
    assert labels.scores == pytest.approx([3, 9, 3, 15], abs=1)
    assert teacher.normalised(["1. «بَيْت رِحْلَة».", "• بيت رحلة"]) == ["بيت رحلة"] * 2
    assert (labels.probabilities.argmax(1) + 1).tolist() == [3, 9, 3, 15]

    assert label("b.tsv", "--text", str(tmp_path / "a.tsv.xz"), "--epochs", "1") == 0
    assert TeacherLabels.read(tmp_path / "b.tsv").texts == labels.texts
    assert label("b.tsv", *texts) == 1
    assert "already exists" in capsys.readouterr().err


def test_counts_that_hold_the_training_sentences_are_told_from_others() -> None:
    words = [[str(number)] for number in range(200)]
    own, other = (lemmas.count(words, np.random.default_rng(seed).integers(1, 6, 200)) for seed in (0, 1))
    assert lemmas.includes(lemmas.merged(own, other), own)
    assert not lemmas.includes(other, own)
    assert not lemmas.includes({}, own)
