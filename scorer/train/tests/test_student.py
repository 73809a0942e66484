"""Trains a small student on invented sentences, fits heads, and checks the bundles through the worker."""

import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from readlevel_train import bundle, calibration, training, worker
from readlevel_train.__main__ import main
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import substitution
from readlevel_train.models import head
from readlevel_train.models.student import student
from readlevel_train.models.student.corpus import LEVEL, Corpus, Inputs
from readlevel_train.models.student.training_set import TrainingSet

WORDS = {"cat": 1, "dog": 1, "hen": 1, "harbour": 6, "meadow": 6, "axiom": 12, "tariff": 12}
RARE = {f"{a}o{b}et": (1, 6, 12)[i % 3] for i, (a, b) in enumerate(itertools.product("bdfgklmnpr", repeat=2))}
"""Too rare for the vocabulary, so only their levels tell them apart."""
UNTRAINED = {"pig": 1, "lemma": 12}
LEXICON = {"file": "lexicon.tsv", "unknown": 9, "name": 1}


def sentence(word: str) -> str:
    return f"We can see the {word} from here"


@pytest.fixture(scope="module")
def trained() -> tuple[Bundle, student.Student]:
    lines = bundle.lines(f"{word}\t{level}" for word, level in (WORDS | RARE | UNTRAINED).items())
    levels = {"scale": {"name": "us-grade"}, "lexicon": LEXICON}
    base, sentences = Bundle("own", "en", "", Part(levels, files={"lexicon.tsv": lines})), TrainingSet(13)
    sentences.add([*map(sentence, WORDS)] * 40, [*WORDS.values()] * 40)
    sentences.add([*map(sentence, RARE)], [*RARE.values()], 2)
    inputs = Inputs("word", (LEVEL, "form"), ("form",), ("length.total_words",))
    corpus = Corpus.read(base | student.untrained("word", LEXICON, 13), inputs, sentences.texts)
    settings = student.Settings(training.Schedule(12, 1e-2, 32), word_dropout=0.5, width=16, layers=1)
    torch.manual_seed(0)
    model = student.Student(corpus, inputs, 13, 0, settings)
    model.fit(corpus, sentences.targets(), settings, seed=0)
    return base, model


def test_a_word_that_it_never_saw_counts_by_its_listed_level(trained: tuple[Bundle, student.Student]) -> None:
    base, model = trained
    results = (base | model.export(LEXICON)).score(worker.in_messages([*map(sentence, UNTRAINED)]))
    easy, hard = calibration.column(results, "level")
    assert easy <= 2
    assert hard >= 11


def test_a_folded_head_gives_what_was_fitted(trained: tuple[Bundle, student.Student]) -> None:
    (base, model), chance = trained, random.Random(0)
    chosen = [chance.sample(list(WORDS), 3) for _ in range(30)]
    messages = [{"id": str(n), "sentences": [*map(sentence, words)]} for n, words in enumerate(chosen)]
    cuts = Part({"decoding": {"cuts": np.arange(1.5, 13).tolist()}})
    summaries = head.Summaries.of(base | model.export(LEXICON) | cuts, messages, dict(model.columns)["form"])
    embedding = [name for name in summaries.names if name.startswith(head.EMBEDDING)]
    design = head.Design(summaries, [(["score.mean"], 1), (embedding, 1)], words=1)
    function = design.ridge(summaries, np.array([3.0 + 4 * ("hen" in words) for words in chosen]), penalty=1)
    fitted = head.Head(function, head.Grading(function, 0, 1, [13] * head.GRADES))
    folded, projection, words = fitted.folded(model.embedding_size)
    final = base | model.export(LEXICON, projection, words) | cuts | Part({"head": folded.json()})
    assert projection.shape[1] == 1
    assert [each["grade"] for each in final.score(messages)] == pytest.approx(function.sums(summaries), abs=0.06)


def test_a_frame_keeps_what_is_joined_to_the_word() -> None:
    frames = substitution.Frames("ar", ["نام الولد"], seed=0)
    assert frames.draw("NOUN").filled("أسد") == "نام الأسد"


def test_forty_arabic_titles_give_a_publishers_scale(tmp_path: Path) -> None:
    chance = random.Random(1)
    parts = {
        "seed": (["هذا", "هنا", "عندي"], ["قط", "باب", "بيت", "قلم"], ["كبير", "صغير", "جميل"]),
        "tree": (
            ["أسفرت المفاوضات عن", "يقتضي الاستقرار النقدي", "تستلزم الإصلاحات الهيكلية"],
            ["إعادة هيكلة الديون السيادية", "ترشيد الإنفاق الحكومي", "تعزيز الشفافية المؤسسية"],
            ["في ظل التضخم", "رغم الركود", "بموجب الاتفاقية"],
        ),
    }
    words = {
        level: [word for part in own for phrase in part for word in phrase.split()] for level, own in parts.items()
    }
    titles = [
        {"level": level, "text": " ".join(" ".join(chance.sample(words[level], length)) + "." for _ in range(4))}
        for level, length in [("seed", 3), ("tree", 9)] * 20
    ]
    (tmp_path / "titles.jsonl").write_text("".join(json.dumps(each) + "\n" for each in titles), encoding="utf-8")
    options = ["--language", "ar", "--levels", "seed,sprout,tree", "--out", str(tmp_path / "models/house")]
    assert main(["documents", str(tmp_path / "titles.jsonl"), *options]) == 0

    texts = ["نام الطفل. طلع القمر.", "أعلن البنك المركزي رفع سعر الفائدة لاحتواء الضغوط التضخمية المتفاقمة."]
    own, built_in = (
        list(worker.score(({"id": "new", "text": text, "model": name} for text in texts), tmp_path / "models"))
        for name in ("house", "ar-barec")
    )
    assert [each["label"] for each in own] == ["seed", "tree"]
    assert [each["grade"] for each in own] == pytest.approx([each["grade"] for each in built_in], abs=0.11)
