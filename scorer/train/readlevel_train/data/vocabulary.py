"""Lists the values of one input column. A value's id follows from its line in the file."""

from collections import Counter
from collections.abc import Iterable, Sequence

from readlevel_train import bundle

PADDING = 0
UNKNOWN = 1


class Vocabulary:
    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = list(entries)
        self._ids = {entry: number for number, entry in enumerate(self.entries, UNKNOWN + 1)}

    @classmethod
    def of(cls, values: Iterable[str], least: int = 1, most: int | None = None) -> "Vocabulary":
        """Return the `most` commonest values among those seen at least `least` times."""
        return cls([value for value, count in Counter(values).most_common(most) if count >= least])

    def __len__(self) -> int:
        """Return the rows that an embedding table needs, padding and unknown included."""
        return len(self.entries) + UNKNOWN + 1

    def ids(self, values: Iterable[str]) -> list[int]:
        return [self._ids.get(value, UNKNOWN) for value in values]

    def file(self) -> bytes:
        return bundle.lines(self.entries)
