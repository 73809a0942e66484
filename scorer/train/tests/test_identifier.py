from pathlib import Path

from readlevel_train import bundle, worker
from readlevel_train.data import misspellings
from readlevel_train.models import identifier


def test_words_are_respelled_as_old_encodings_show_them() -> None:
    assert misspellings.tcvn3("trời đẹp") == "trêi ®Ñp"
    assert misspellings.vni("trời đẹp") == "trôøi ñeïp"
    assert misspellings.windows_1258("trời đẹp") == "trõÌi ðeòp"
    assert misspellings.ascii_only("trời đẹp") == "troi dep"


def test_the_worker_reads_the_weights_as_they_were_fitted(tmp_path: Path) -> None:
    """The two languages' words are swapped, so only these weights can give the answers."""
    english, vietnamese = "the little cat sleeps baaaa", "con mèo nhỏ đang ngủ"
    lists = [dict.fromkeys(identifier.words(text), 0.01) for text in (vietnamese, english)]
    files = {
        "labels.tsv": bundle.lines(["Latin\ten\t0\t", "Latin\tvi\t0\t"]),
        "Latin.bin.gz": identifier.fit([*lists[0], *lists[1]], lists, seed=1),
    }
    bundle.Bundle("language-id", "mul", content=bundle.Part(files=files)).write(tmp_path / "language-id")
    documents = [{"id": "a", "text": text} for text in (english, vietnamese)]
    answers = worker.features(documents, "--variant", "text", model_dir=tmp_path)
    assert [answer.get("language") for answer in answers] == ["vi", "en"]
