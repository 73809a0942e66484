"""Reads labelled documents, trains on a small invented corpus, and checks the bundle through the worker."""

import json
import random
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
import transformers
from readlevel_train import worker
from readlevel_train.__main__ import main
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import labelled_documents, texts
from readlevel_train.data.labels import Labels
from readlevel_train.errors import InputError
from readlevel_train.models.document import choices, embeddings, sentences
from readlevel_train.models.document.bag import Bag
from readlevel_train.models.document.choices import TERMS, WindowClassifier
from readlevel_train.models.document.classifiers import CLASSIFIERS, Classifier

SHARED = "của,và,là,có,những,người,một,trong"
WORDS = {
    "seed": "bé,mẹ,mèo,gà,ăn,ngủ,chơi,vui,nhà,sân,cá,hoa",
    "sprout": "học sinh,buổi sáng,cánh đồng,quê hương,chăm chỉ,dòng sông,bạn bè,thầy giáo,xinh đẹp",
    "tree": "thẩm quyền,quy định,kinh tế,chính sách,hội nhập,cơ cấu,pháp luật,doanh nghiệp,thể chế",
}


def invent(count: int, seed: int) -> list[worker.Json]:
    """Return documents whose words and sentence lengths follow their levels."""
    chance, documents = random.Random(seed), []
    for number in range(count):
        level = list(WORDS)[number % 3]
        words, length = f"{WORDS[level]},{SHARED}".split(","), 5 + 5 * (number % 3)
        lines = [
            " ".join(chance.choices(words, k=length + chance.randrange(4))) + "." for _ in range(chance.randint(6, 14))
        ]
        documents.append({"id": str(number), "language": "vi", "level": level, "text": "\n".join(lines)})
    return documents


def messages(documents: list[worker.Json], **fields: object) -> list[worker.Json]:
    return [{"id": each["id"], "language": "vi", "text": each["text"], **fields} for each in documents]


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def train(folder: Path, *options: str, count: int = 24) -> int:
    write(folder, {"own.jsonl": "".join(json.dumps(each) + "\n" for each in invent(count, 1))})
    scale = ["--language", "vi", "--levels", ",".join(WORDS), "--window", "60"]
    return main(["documents", str(folder / "own.jsonl"), "--out", str(folder / "models/own"), *scale, *options])


def tiny_encoder(folder: Path, kind: str) -> str:
    syllables = sorted(set(f"{SHARED},{','.join(WORDS.values())}".replace(",", " ").split()))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *syllables]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), pad_token_id=0, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({"a.csv": '\ufeffText;LEVEL\r\n"Một\nhai";Easy\r\n\r\nBa;difficult \r\n'}, "a.csv"),
        ({"a.jsonl": '{"text": "Một\\nhai", "level": "easy"}\n\n{"text": "Ba", "level": "difficult"}'}, "a.jsonl"),
        ({"easy/1.txt": "Một\nhai", "difficult/more/2.TXT": "Ba", "easy/.DS_Store": "x"}, ""),
        ({"ViRead/easy_1.txt": "Một\nhai", "ViRead/difficult_12.txt": "Ba"}, ""),
    ],
)
def test_every_layout_gives_the_same_documents(tmp_path: Path, files: dict[str, str], source: str) -> None:
    documents = labelled_documents.read(write(tmp_path, files) / source)
    names, levels = labelled_documents.scale(documents)
    assert names == ["easy", "difficult"]
    assert {each.text: level for each, level in zip(documents, levels, strict=True)} == {"Một\nhai": 1, "Ba": 2}


@pytest.mark.parametrize(
    ("labels", "names", "levels"),
    [(["10", "2.0", "03"], [str(n) for n in range(1, 11)], [10, 2, 3]), (["900", "0"], ["0", "900"], [2, 1])],
)
def test_numbers_keep_their_order(labels: list[str], names: list[str], levels: list[int]) -> None:
    found = labelled_documents.scale([labelled_documents.Document("", label, "", "") for label in labels])
    assert (found[0], found[1].tolist()) == (names, levels)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.csv", "text,grade\nMột,1\n", "no header with the columns text, level"),
        ("a.csv", "text,level\nMột,1\nHai,\n", "line 3 has no level"),
        ("a.csv", "text,level\nMột,red\nHai,blue\n", "list them with --levels"),
        ("a.csv", "text,level\nMột,1\nHai,1\n", "two levels or more"),
        ("a.jsonl", '{"text": "Một", "level": 1}\n{"text": ', "line 2 is not a JSON object"),
        ("a.jsonl", '{"text": ["Một"], "level": 1}', 'needs a string as "text"'),
        ("a.jsonl", "", "holds no documents"),
        ("books/1/a.docx", "", "is not a .txt file"),
        ("books/story.txt", "Một", "has no level"),
    ],
)
def test_bad_documents_are_refused_with_the_cause(tmp_path: Path, name: str, content: str, complaint: str) -> None:
    with pytest.raises(InputError, match=complaint):
        labelled_documents.scale(labelled_documents.read(write(tmp_path, {name: content}) / name.partition("/")[0]))


def test_copies_and_groups_stay_together() -> None:
    first, second, third, fourth = (each["text"] for each in invent(4, 2))
    given = [(first, ""), (second, "Book"), ("Title\n" + first.upper(), ""), (third, "book"), (fourth, "")]
    assert labelled_documents.groups(
        [labelled_documents.Document(text, "", group, "") for text, group in given]
    ).tolist() == [0, 1, 0, 1, 2]


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("seen", [[1, 3], [1, 2, 4]])
def test_a_classifiers_graph_gives_a_share_for_each_level(name: str, seen: list[int]) -> None:
    chance = np.random.default_rng(0)
    levels = chance.choice(seen, 80)
    values = (chance.normal(size=(80, 4)) + 2 * levels[:, None]).astype(np.float32)
    classifier = Classifier(name, values[:60], levels[:60], 4)
    session = onnxruntime.InferenceSession(classifier.graph().SerializeToString())
    outputs = session.run(None, {"values": values[60:]})[0]
    np.testing.assert_allclose(outputs.sum(axis=1), 1, atol=1e-4)
    assert (outputs.argmax(axis=1) + 1 == levels[60:]).mean() >= 0.85


@pytest.mark.parametrize("kind", ["ridge", "bert", "roberta"])
def test_the_worker_gives_a_classifier_the_inputs_that_it_learned_from(tmp_path: Path, kind: str) -> None:
    """Only the order of two words tells the level, so the worker's terms and embeddings must be the trainer's."""
    gold, endings = np.random.default_rng(0).integers(1, 3, 30), {1: " gà cá.", 2: " cá gà."}
    documents = [
        each | {"text": each["text"].replace(".", endings[level])}
        for each, level in zip(invent(30, 3), gold, strict=True)
    ]
    read = texts.read((messages(documents), [500]))
    labels, windows = Labels.of(2, gold, np.arange(30)), read.windows[500]
    bag = Bag.of(read, labels.groups, TERMS)
    forms = next(iter(bag.terms.values()))
    vectors = np.random.default_rng(1).normal(size=(len(forms), 3)).astype(np.float32)
    if kind == "ridge":
        part = choices.ridge(read, windows, labels, read.features(), bag, vectors).fit(labels)
    else:
        embedding = embeddings.embedding(embeddings.Encoder(tiny_encoder(tmp_path / kind, kind)), read.sentences)
        assert ("tokenizer" in embedding.part.levels["classifier"]["embedding"]["input"]) == (kind == "bert")
        part = WindowClassifier("extra-trees", read, windows, [], embedding).fit(labels)
    scale = Part({"scale": {"name": "own", "labels": ["a", "b"]}})
    results = Bundle("own", "vi", "", scale | sentences.fit(read, labels, forms, vectors) | part).score(
        messages(documents)
    )
    assert ([result["level"] for result in results] == gold).mean() >= 0.85


def test_cross_validation_does_not_reward_recalling_random_labels(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    chance = random.Random(0)
    lines = [json.dumps(each | {"level": chance.randint(1, 3)}) + "\n" for each in invent(45, 5)]
    write(tmp_path, {"own.jsonl": "".join(lines)})
    options = ["--language", "vi", "--classifier", "extra-trees", "--out", str(tmp_path / "own")]
    assert main(["documents", str(tmp_path / "own.jsonl"), *options]) == 0
    assert float(capsys.readouterr().out.split("accuracy ")[1][:5]) < 0.6


@pytest.mark.parametrize("classifier", ["ridge", "tree", "neighbours", "svm"])
def test_a_trained_bundle_levels_new_documents(tmp_path: Path, classifier: str) -> None:
    lists = write(tmp_path / "lists", {"dialect-words.txt": "\ufeffMèo\r\nquê_hương\r\n"})
    assert train(tmp_path, "--classifier", classifier, "--lists", str(lists)) == 0
    documents = invent(12, 4)
    results = list(worker.score(messages(documents, model="own", include=["features", "words"]), tmp_path / "models"))
    assert sum(result["label"] == each["level"] for result, each in zip(results, documents, strict=True)) >= 11
    assert [result["typical_level"] for result in results[:3]] == [1, 2, 3]
    assert results[0]["features"]["origin.dialect_per_word"] > 0
    assert {word["level"] for sentence in results[0]["sentences"] for word in sentence["words"]} <= {1, 2}
    assert "macro-F1" in (tmp_path / "models/own/MODEL_CARD.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "count", "complaint"),
    [
        ([], 9, "too small to learn from"),
        (["--language", "ar"], 24, "is Vietnamese, not Arabic"),
        (["--levels", "seed,tree"], 24, "line 2: the level 'sprout' is none of"),
        (["--features", "joint", "--encoder", "/no/such/folder"], 24, "did not load"),
    ],
)
def test_a_refusal_writes_nothing(
    tmp_path: Path, capsys: pytest.CaptureFixture[str], options: list[str], count: int, complaint: str
) -> None:
    assert train(tmp_path, *options, count=count) == 1
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "models").exists()
