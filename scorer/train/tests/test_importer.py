"""Imports a tiny random BERT, and holds the worker to what PyTorch and the reference tokenizer give."""

import os
import random
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import packed_operators
import pytest
import torch
from readlevel_train import bundle, worker
from readlevel_train.__main__ import main
from readlevel_train.data import barec
from readlevel_train.errors import InputError
from readlevel_train.models.bert import bert_export, centring, cpu
from readlevel_train.recipes import import_bert
from tokenizers import AddedToken
from transformers import BertConfig, BertForSequenceClassification, BertModel, BertTokenizer

LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهويةءأإآىabcσ"
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"+.,中", "ال", "كتاب", *LETTERS, *(f"##{c}" for c in LETTERS)]
WORDS = ["نام", "الطفل", "طلع", "القمر", "في", "كتاب", "الاستقراء", "مدرسة", "."]
AWKWARD = [*"  +.Aİ中Σéَّـﻻ\u200d\u200f\u00a0\u08e2\ufeff😀", "ال+", "+ها", "كتاب", "[MASK]", "ب" * 101]


def sentences(parts: list[str], between: str, count: int) -> list[str]:
    chance = random.Random(1)
    return ["نام " + between.join(chance.choices(parts, k=chance.randint(1, 7))) for _ in range(count)]


def tiny(labels: list[str], lowercase: bool = False, **settings: Any) -> tuple[Any, Any]:
    tokenizer = BertTokenizer(vocab={piece: number for number, piece in enumerate(PIECES)}, do_lower_case=lowercase)
    tokenizer.add_tokens([AddedToken(clitic, single_word=True, normalized=True) for clitic in ("ال+", "+ها")])
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
    settings |= sizes | {"vocab_size": len(tokenizer), "initializer_range": 0.3, "id2label": dict(enumerate(labels))}
    torch.manual_seed(0)
    return BertForSequenceClassification(BertConfig(**settings)).eval(), tokenizer


def imported(folder: Path, model: Any, tokenizer: Any, *options: str) -> int:
    model.save_pretrained(folder / "source")
    tokenizer.save_pretrained(folder / "source")
    return main(["import", str(folder / "source"), "--out", str(folder / "tiny"), "--variant", "text", *options])


def message(texts: list[str]) -> list[worker.Json]:
    return [{"id": "1", "language": "ar", "model": "tiny", "sentences": texts}]


def served(folder: Path, texts: list[str]) -> list[int]:
    (result,) = worker.score(message(texts), folder / "tiny")
    return [sentence["level"] for sentence in result["sentences"]]


@torch.no_grad()
def logits(model: Any, tokenizer: Any, texts: list[str]) -> Any:
    return model(**tokenizer(texts, padding=True, return_tensors="pt")).logits


def run_graph(exported: bert_export.Exported, device: str, tokenizer: Any, texts: list[str]) -> Any:
    batch = tokenizer(texts, padding=True, return_tensors="np")
    ids = (batch["input_ids"] + 1) * batch["attention_mask"]
    graph, inputs = exported.files[exported.graph[device]], {"ids": ids[..., None].astype(np.int32)}
    if device == "file":
        return onnxruntime.InferenceSession(graph).run(None, inputs)[0]
    # ONNX Runtime checks the whole graph against its operators' schemas before it looks for their kernels.
    with pytest.raises(Exception, match=r"NOT_IMPLEMENTED.*RemovePadding"):
        onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    return packed_operators.run(graph, inputs)


def test_a_classifier_gives_pytorchs_levels_whatever_the_order_of_its_labels(tmp_path: Path) -> None:
    labels = sorted(f"{level}-name" for level in range(1, 20))
    model, tokenizer = tiny(labels)
    assert imported(tmp_path, model, tokenizer) == 0
    texts = sentences(WORDS, " ", 60)
    expected = [int(labels[index].split("-")[0]) for index in logits(model, tokenizer, texts).argmax(1)]
    assert len(set(expected)) > 3
    assert served(tmp_path, texts) == expected
    assert bundle.read_manifest(tmp_path / "tiny")["levels"]["scale"] == {"name": "barec19"}


def test_a_regressor_is_offset_rounded_and_kept_on_the_scale(tmp_path: Path) -> None:
    model, tokenizer = tiny(["score"])
    model.classifier.weight.data *= 5
    assert imported(tmp_path, model, tokenizer, "--offset", "6.5") == 0
    texts = sentences(WORDS, " ", 60)
    expected = (logits(model, tokenizer, texts)[:, 0] + 6.5).round().clamp(1, 19).tolist()
    assert len(set(expected)) > 3
    assert served(tmp_path, texts) == expected


def test_a_sentence_longer_than_the_window_is_scored_on_the_models_own_scale(tmp_path: Path) -> None:
    model, tokenizer = tiny(["hard", "easy"], max_position_embeddings=16)
    model.classifier.bias.data[0] = 100
    assert imported(tmp_path, model, tokenizer, "--labels", "easy", "hard") == 0
    (result,) = worker.score(message([" ".join(WORDS * 5)]), tmp_path / "tiny")
    assert (result["scale"], result["level"], result["label"]) == ("tiny", 2, "hard")


def test_a_result_is_the_same_whether_or_not_its_words_are_analysed(tmp_path: Path) -> None:
    assert imported(tmp_path, *tiny([str(level) for level in range(1, 20)])) == 0
    (plain,) = message(sentences(WORDS, " ", 100) + sentences(AWKWARD, "", 100) + ["نام الطفل", "نامَ الطفل", "12"])
    extras = [{"include": [part]} for part in ("words", "reasons", "suggestions", "formulas", "diacritics")]
    extras += [{}, {"target": 1}, {"known_words": ["القمر"]}]
    summaries = [
        (
            [result[key] for key in ("words", "level", "typical_level", "grade")],
            [s["level"] for s in result["sentences"]],
        )
        for result in worker.score([plain | extra for extra in extras], tmp_path / "tiny")
    ]
    assert summaries == [summaries[0]] * len(extras)


def assert_reference_ids(folder: Path, tokenizer: Any, texts: list[str]) -> None:
    (line,) = worker.features(message(texts), "--inputs", model_dir=folder / "tiny")
    for sentence, expected in zip(line["sentences"], tokenizer(texts)["input_ids"], strict=True):
        assert [number - 1 for number in sentence["inputs"][0]["ids"]] == expected, ascii(sentence["text"])


@pytest.mark.parametrize("lowercase", [False, True])
def test_the_workers_ids_are_the_references(tmp_path: Path, lowercase: bool) -> None:
    model, tokenizer = tiny(["1", "2"], lowercase)
    assert imported(tmp_path, model, tokenizer) == 0
    assert_reference_ids(tmp_path, tokenizer, sentences(AWKWARD, "", 2000))
    if data := os.environ.get("READLEVEL_VERIFY_DATA"):
        dev = barec.read_sentences(Path(data, "ar/barec/dev-sentences.csv"))
        assert_reference_ids(tmp_path, tokenizer, [sentence.text for sentence in dev])


@pytest.mark.parametrize(
    ("device", "int8", "activation", "tolerance"),
    [
        ("file", False, "gelu", 1e-6),
        ("file", False, "gelu_new", 1e-6),
        ("file", True, "gelu", 0.03),
        ("cuda", False, "gelu", 2e-3),
        ("cuda", False, "gelu_new", 2e-3),
    ],
)
def test_each_precision_is_near_pytorch_and_ignores_its_batch(
    device: str, int8: bool, activation: str, tolerance: float
) -> None:
    model, tokenizer = tiny(["1", "2", "3"], hidden_act=activation)
    for weight in model.parameters():
        if weight.ndim == 1:  # Biases start at 0 and gains at 1, which would hide a graph that misplaces one.
            weight.data += 0.2 * torch.randn_like(weight)
    exported = bert_export.classifier(model, tokenizer, "tiny", int8=int8)
    texts = sentences(WORDS, " ", 30)
    together = run_graph(exported, device, tokenizer, texts)
    assert together.dtype == np.float32
    assert np.abs(together - logits(model, tokenizer, texts).softmax(1).numpy()).mean() < tolerance
    shortest = texts.index(min(texts, key=len))
    (alone,) = run_graph(exported, device, tokenizer, [texts[shortest]])
    np.testing.assert_allclose(alone, together[shortest], atol=1e-3)


@torch.no_grad()
def test_centring_removes_a_constant_from_the_states_and_keeps_the_outputs() -> None:
    model, tokenizer = tiny(["1", "2"])
    model.bert.encoder.layer[0].output.LayerNorm.bias[3] = 20
    batch = tokenizer(sentences(WORDS, " ", 20), padding=True, return_tensors="pt")
    before, after = (bert(**batch, output_hidden_states=True) for bert in (model.bert, centring.centred(model.bert)))
    torch.testing.assert_close(after.last_hidden_state, before.last_hidden_state, atol=1e-3, rtol=0)
    assert after.hidden_states[1].abs().max() < 5 < before.hidden_states[1][..., 3].min()


def test_int8_weights_use_8_bits_but_overflow_no_cpu() -> None:
    weight = torch.randn(500, 64, generator=torch.Generator().manual_seed(0))
    weight[0], weight[1] = 1, 0
    rounded, scales = cpu.quantise(weight)
    assert rounded.abs().max() == 127
    assert 255 * (rounded[:, 1:] + rounded[:, :-1]).abs().max() < 2**15
    assert ((rounded * scales[:, None] - weight).abs() <= 0.501 * scales[:, None]).all()


@pytest.mark.parametrize(("device", "tolerance"), [("file", 1e-4), ("cuda", 0.02)])
def test_a_sentence_encoder_averages_the_tokens_that_are_not_padding(device: str, tolerance: float) -> None:
    model, tokenizer = tiny(["1", "2"])
    exported, texts = bert_export.mean_pooled(model.bert, tokenizer, "tiny"), sentences(WORDS, " ", 5)
    expected = [model.bert(**tokenizer(text, return_tensors="pt"))[0][0].mean(0).tolist() for text in texts]
    np.testing.assert_allclose(run_graph(exported, device, tokenizer, texts), expected, atol=tolerance)


def test_models_that_would_give_wrong_levels_are_refused(tmp_path: Path) -> None:
    model, tokenizer = tiny(["1", "2"])
    model.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="has no tokenizer"):
        import_bert.load(str(tmp_path))
    tokenizer.save_pretrained(tmp_path)
    BertModel(model.config).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="no weights for classifier"):
        import_bert.load(str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot load"):
        import_bert.load(str(tmp_path))
    tokenizer.add_tokens(["new"])
    with pytest.raises(InputError, match="the tokenizer that the model was trained with"):
        bert_export.check(model.config, tokenizer)
    model.config.model_type = "roberta"
    with pytest.raises(InputError, match='is a "roberta" model'):
        bert_export.check(model.config, tokenizer)


def test_labels_are_ordered_by_their_numbers_or_not_at_all() -> None:
    assert import_bert.order_labels("m", ["LABEL_10", "LABEL_0", "LABEL_9"], None) == [1, 2, 0]
    assert import_bert.order_labels("m", ["100-qaf", "20-kaf", "1-alif"], None) == [2, 1, 0]
    for labels, given in ((["B1", "A2"], None), (["easy", "hard"], None), (["easy", "hard"], ["easy", "easy"])):
        with pytest.raises(InputError, match="--labels"):
            import_bert.order_labels("m", labels, given)


def test_the_name_gives_the_variant_and_the_offset() -> None:
    name = "CAMeL-Lab/readability-arabertv2-d3tok-reg"
    assert (import_bert.choose_variant(name, "ar", None), import_bert.choose_offset(name, None)) == ("d3tok", 0.5)
    assert (import_bert.choose_variant(name, "ar", "word"), import_bert.choose_offset(name, 0)) == ("word", 0)
    with pytest.raises(InputError, match="--variant"):
        import_bert.choose_variant("runs/checkpoint-500", "ar", None)
