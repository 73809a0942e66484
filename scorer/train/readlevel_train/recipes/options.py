"""Command-line options that several commands share."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

from readlevel_train import bundle
from readlevel_train.errors import InputError


def add_destination(parser: argparse.ArgumentParser) -> None:
    """Add the options of a command that writes a user's bundle."""
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the bundle's folder, which names it")
    parser.add_argument("--default", action="store_true", help="use the bundle for documents that name no model")


def add_data_and_out(parser: argparse.ArgumentParser) -> None:
    """Add the options of a command that rebuilds a built-in bundle."""
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the data folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the bundle's folder")


def bundle_name(folder: Path) -> str:
    """Return the name of the bundle that will be written to `folder`, or refuse the folder."""
    bundle.check_destination(folder)
    name = folder.resolve().name
    if "@" in name or name.startswith("."):
        raise InputError(f"{folder} would name the bundle {name}; choose a name without @ or a leading dot")
    return name


def model_name(source: str) -> str:
    """Return a Hugging Face name as it is, and a folder's name without its path."""
    return Path(source).resolve().name if Path(source).is_dir() else source


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """Return an argument type that takes only finite numbers above 0."""

    def positive_number(given: str) -> float:
        if not 0 < (number := kind(given)) < math.inf:
            raise ValueError(given)
        return number

    return positive_number
