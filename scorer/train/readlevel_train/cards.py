"""Fills the templates of model cards, which are in recipes/cards, and writes their tables."""

from collections.abc import Iterable, Sequence
from importlib import resources

from readlevel_train.arrays import Ints


def fill(template: str, /, **figures: object) -> str:
    path = resources.files("readlevel_train.recipes") / "cards" / f"{template}.md"
    return path.read_text(encoding="utf-8").format_map(figures)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table. Floats get two decimals."""

    def line(values: Sequence[object]) -> str:
        shown = (f"{value:.2f}" if isinstance(value, float) else str(value).replace("|", "\\|") for value in values)
        return f"| {' | '.join(shown)} |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def confusion(names: Sequence[str], gold: Ints, given: Ints) -> str:
    levels = range(1, len(names) + 1)
    rows = [[names[row - 1], *(((gold == row) & (given == column)).sum() for column in levels)] for row in levels]
    return table(["Labelled", *(f"Given {name}" for name in names)], rows)
