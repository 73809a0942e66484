"""Trains the graph model on a toy corpus, and serves it alone and in ensembles."""

import functools
import lzma
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from readlevel_train import bundle, training, worker
from readlevel_train.__main__ import main
from readlevel_train.bundle import Part
from readlevel_train.data import barec, samer
from readlevel_train.data.barec import Sentence
from readlevel_train.errors import InputError
from readlevel_train.models.sentence import barec_bundle, graph
from readlevel_train.models.sentence.model import Examples, Model, Served
from readlevel_train.recipes import ensemble, fit

WORDS = {"قمر": 2, "ولد": 2, "بيت": 2, "مدرسة": 8, "حديقة": 8, "اقتصاد": 14}
SAMER = "Occurrences\tlemma#pos\treadability (rounded average)\tGloss\n"


def toy(count: int, seed: int) -> list[Sentence]:
    """Return sentences that are as hard as their hardest word."""
    chance = random.Random(seed)
    drawn = [chance.choices(list(WORDS), k=chance.randint(1, 4)) for _ in range(count)]
    return [
        Sentence(str(n), " ".join(words), max(WORDS[word] for word in words), str(n // 10), "STEM", "Advanced")
        for n, words in enumerate(drawn)
    ]


def served(folder: Path, sentences: list[Sentence]) -> tuple[np.ndarray, np.ndarray]:
    message = {"id": "1", "model": folder.name, "include": ["probabilities"], "sentences": [s.text for s in sentences]}
    (result,) = worker.score([message], folder)
    levels, probabilities = (np.array([s[key] for s in result["sentences"]]) for key in ("level", "probabilities"))
    return levels, probabilities


def write(folder: Path, model: Model, levels: worker.Json) -> Path:
    built = barec_bundle.build(folder.name, "", model.export("sentence"), {"قمر": np.ones(barec.LEVELS)})
    (built | Part(levels)).write(folder, "A card.")
    return folder


@pytest.fixture(scope="module")
def examples() -> Examples:
    return Examples.of(toy(200, 0), graph.VARIANT)


@pytest.fixture(scope="module")
def members(examples: Examples, tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    """Three bundles that are trained too briefly to agree."""
    folder = tmp_path_factory.mktemp("members")
    models = [fit.fit(examples, graph.build, "ce", seed, epochs=1, rate=1e-4) for seed in range(3)]
    return [write(folder / f"member{number}", model, {"decoding": {}}) for number, model in enumerate(models)]


def test_fit_learns_the_lemmas_levels_with_a_samer_file_and_metadata(examples: Examples, tmp_path: Path) -> None:
    rows = [f"{s.text},{s.level},{s.document},{s.domain},{s.text_class}\n" for s in examples.sentences]
    train, lexicon = tmp_path / "train.csv", tmp_path / "samer.tsv"
    train.write_text("Sentence,Readability_Level_19,Document,Domain,Text_Class\n" + "".join(rows), encoding="utf-8")
    lexicon.write_text(SAMER + "90\tقَمَر#noun\t1\tmoon\n3\tسَدِيم#noun\t5\tnebula\n", encoding="utf-8")
    options = ["--model", "graph", "--samer", str(lexicon), "--metadata-edges", "--epochs", "25"]
    assert main(["fit", "--train", str(train), "--out", str(tmp_path / "toy"), *options]) == 0
    unseen = toy(50, 1)
    assert np.mean(served(tmp_path / "toy", unseen)[1].argmax(1) + 1 == barec.levels(unseen)) > 0.95


def test_the_exported_half_gives_what_the_whole_graph_does(examples: Examples, tmp_path: Path) -> None:
    model = fit.fit(examples, graph.build, "ce", 0, epochs=3)
    unseen = [*toy(20, 1), Sentence("x", "طار السديم بعيدا", 1, "x")]
    whole = training.predict(Served(model.module), model.rows(Examples.of(unseen, graph.VARIANT).columns))
    np.testing.assert_allclose(served(write(tmp_path / "toy", model, {"decoding": {}}), unseen)[1], whole, atol=0.02)


def test_samer_rows_are_weighed_and_spelt_as_the_worker_spells(tmp_path: Path) -> None:
    path = tmp_path / "samer.tsv"
    path.write_text(SAMER + "2\tحُب\u064e\u0651#noun\t1\t\n0\tحُب\u0651\u064e_1#verb\t4\t\n", encoding="utf-8")
    ((lemma, features),) = samer.read_samer(path).items()
    assert (lemma, features[:5].tolist()) == ("حُب\u0651\u064e", [0.75, 0, 0, 0.25, 0])
    path.write_text(SAMER + "2\tفِي#prep\t6\t\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"samer.tsv, line 2: .* from 1 to 5"):
        samer.read_samer(path)


def test_ensembles_vote_and_fuse(members: list[Path], tmp_path: Path) -> None:
    unseen = toy(40, 1)
    levels, probabilities = map(np.array, zip(*(served(member, unseen) for member in members), strict=True))
    assert (levels[0] != levels[1]).any()
    for method, *weights in (["average"], ["most-common"], ["fusion", "--weights", "6", "3", "1"]):
        assert (
            main(["ensemble", *map(str, members), "--out", str(tmp_path / method), "--method", method, *weights]) == 0
        )
    assert served(tmp_path / "average", unseen)[0].tolist() == levels.mean(0).round().tolist()
    commonest = [Counter(votes).most_common(1)[0][0] for votes in levels.T]
    assert served(tmp_path / "most-common", unseen)[0].tolist() == commonest
    fused = np.average(probabilities, axis=0, weights=[6, 3, 1])
    np.testing.assert_allclose(served(tmp_path / "fusion", unseen)[1], fused, atol=1e-3)


def test_fusion_weighs_cut_points(examples: Examples, members: list[Path], tmp_path: Path) -> None:
    model = fit.fit(examples, graph.build, "regression", 0, epochs=1)
    cut = write(tmp_path / "cut", model, {"decoding": {"cuts": list(np.arange(5.5, 23))}})
    ensemble.join([cut, members[0]], tmp_path / "both", "fusion", [3, 1])
    assert bundle.read_manifest(tmp_path / "both")["levels"]["decoding"] == {"cuts": list(np.arange(4.5, 22))}


def test_ensembles_refuse_what_does_not_fit(members: list[Path], tmp_path: Path) -> None:
    other = Path(shutil.copytree(members[0], tmp_path / "other"))
    pair, out, manifest = [members[0], other], tmp_path / "out", other / bundle.MANIFEST
    with pytest.raises(InputError, match="2 numbers above 0"):
        ensemble.join(pair, out, "fusion", [1, 0])
    with pytest.raises(InputError, match="one of the members"):
        ensemble.join(pair, other, "fusion")
    manifest.write_text(manifest.read_text(encoding="utf-8").replace("barec19", "vi-grade"), encoding="utf-8")
    with pytest.raises(InputError, match="differ in language or scale"):
        ensemble.join(pair, out, "average")
    (other / "sentence.onnx").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"sentence\.onnx does not match"):
        ensemble.join(pair, out, "average")
    assert not out.exists()


def test_the_comparison_serves_every_system(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(fit, "fit", functools.partial(fit.fit, epochs=1))
    barec, sentences = tmp_path / "ar/barec", toy(200, 0)
    barec.mkdir(parents=True)
    rows = "".join(f"{s.id},{s.text},{s.level},{s.document}\n" for s in sentences)
    for name in ("dev-sentences.csv", "agreement-subset.csv"):
        (barec / name).write_text("ID,Sentence,Readability_Level_19,Document\n" + rows, encoding="utf-8")
    (barec / "dev-example-predictions.csv").write_text("Sentence ID,Text,Prediction,Document\n" + rows, "utf-8")
    counts = f"Lemma,{','.join(map(str, range(1, 20)))}\nقَمَر{',1' * 19}\n"
    (barec / "lemma-level-counts.csv.xz").write_bytes(lzma.compress(counts.encode()))
    assert main(["compare-arabic", "--data", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    for system in ("word-ce", "d3lex-ce", "morph-emd", "graph", "most-common", "graph-and-d3tok"):
        assert re.search(rf"\| {system} \| -?\d", printed)
    assert "example | 100.0 | 100.0 | 100.0 | 0.00 |" in printed
