from pathlib import Path

import pytest
from readlevel_train import bundle
from readlevel_train.data import easier_words, tables
from readlevel_train.errors import InputError

BUILT_IN = Path(__file__).parents[2] / "internal/model/bundle/builtin"


@pytest.mark.parametrize("language", ["ar", "vi", "en"])
def test_the_built_in_bundle_holds_the_table(language: str) -> None:
    packed = bundle.read_file(BUILT_IN / f"{language}-explain", "easier-words.tsv.gz")
    assert packed == bundle.lines("\t".join(sense) for sense in easier_words.read(language))


@pytest.mark.parametrize(
    "cells", [{"pos": "NAME"}, {"easier": "big||large"}, {"easier": "vast"}, {"forms": "a|b"}, {"when": "in the"}]
)
def test_a_bad_row_is_refused_with_its_line(cells: dict[str, str]) -> None:
    row = tables.Row(Path("words.tsv"), 7, {"lemma": "vast", "pos": "ADJ", "easier": "big"} | cells)
    with pytest.raises(InputError, match="line 7"):
        easier_words.sense(row)
