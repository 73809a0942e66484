"""Prints readlevel's speed and accuracy beside Mishkal's and textstat's. Start it with ./run.

Speed is words for each second of CPU time, over all threads. Our time includes starting the process and loading the
model, and theirs does not.
"""

import argparse
import lzma
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import textstat
from mishkal.tashkeel import TashkeelClass
from readlevel_train.data.diacritic_errors import bare, error_rates

SETS = ("wikinews-2014", "fadel-validation")


def words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def theirs(function: Callable[[str], object], lines: list[str]) -> tuple[float, list[str]]:
    function("ذَهَبَ الْوَلَدُ")
    start = time.process_time()
    output = [str(function(line)) for line in lines]
    return words(lines) / (time.process_time() - start), output


def ours(binary: Path, lines: list[str], passes: int, *steps: str) -> tuple[float, list[str]]:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = spent()
    command = [str(binary), "formulas", f"--passes={passes}", *steps]
    output = subprocess.check_output(command, input="\n".join(lines), encoding="utf-8")
    return passes * words(lines) / (spent() - start), output.splitlines()


def report(task: str, speed: float, peer: str, peer_speed: float) -> None:
    print(f"  {task:<36}{speed:>10,.0f} words/s  {peer:<9}{peer_speed:>8,.0f} words/s {speed / peer_speed:6.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("binary", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("paragraphs", type=int, nargs="?", default=400, help="how many to take from each set")
    args = parser.parse_args()
    for name in SETS:
        with lzma.open(args.data / f"ar/diacritics/{name}.txt.xz", "rt", encoding="utf-8") as file:
            gold = list(dict.fromkeys(file.read().splitlines()))[: args.paragraphs]  # textstat remembers its answers
        stripped = [bare(line) for line in gold]
        print(f"{name}: {len(gold)} paragraphs, {words(gold):,} words")

        speed, restored = ours(args.binary, stripped, 4, "--diacritize")
        mishkal, by_mishkal = theirs(TashkeelClass().tashkeel, stripped)
        report("diacritizer", speed, "Mishkal", mishkal)
        # All seven of our formulas run against textstat's OSMAN alone.
        peer, _ = theirs(textstat.osman, gold)
        report("formulas", ours(args.binary, gold, 300, "--formulas")[0], "textstat", peer)
        report(
            "formulas, after filling any gaps",
            ours(args.binary, gold, 10, "--diacritize", "--formulas")[0],
            "textstat",
            peer,
        )
        for system, found in ("readlevel", restored), ("Mishkal", by_mishkal):
            rates = error_rates(gold, found)
            print(f"  {system:<10} error rate {rates.with_endings:6.2%}, without endings {rates.without_endings:6.2%}")


if __name__ == "__main__":
    main()
