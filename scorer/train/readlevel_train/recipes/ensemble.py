"""The `ensemble` command: joins sentence bundles into one."""

import argparse
import hashlib
import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from readlevel_train import bundle
from readlevel_train.bundle import Bundle, Part
from readlevel_train.calibration import HARDEST
from readlevel_train.errors import InputError
from readlevel_train.recipes import options
from readlevel_train.worker import Json

METHODS = {
    "fusion": "the weighted mean of its members' outputs",
    "average": "the rounded mean of its members' most probable levels",
    "most-common": "the level that most members find most probable",
}

CARD = """# {name}

An ensemble. A sentence's level comes from {method}. Its accuracy and its confidence have not been measured. The terms
and limits of every member hold for it, and their cards follow.
"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundles", type=Path, nargs="+", metavar="BUNDLE", help="the folders of two or more bundles")
    options.add_destination(parser)
    parser.add_argument("--method", choices=METHODS, default="fusion", help="default: fusion")
    parser.add_argument(
        "--weights", type=float, nargs="+", metavar="W", help="for fusion: one a bundle (default: equal)"
    )


def run(args: argparse.Namespace) -> None:
    join(args.bundles, args.out, args.method, args.weights, args.default)
    log.info("wrote %s", args.out)


def join(
    folders: Sequence[Path], out: Path, method: str, weights: Sequence[float] | None = None, default: bool = False
) -> None:
    name = options.bundle_name(out)
    if out.resolve() in (folder.resolve() for folder in folders):
        raise InputError(f"{out} is one of the members, and would be overwritten; give --out a new folder")
    shares = _shares(len(folders), method, weights)
    manifests = [_read_member(folder) for folder in folders]
    language, scale = manifests[0]["language"], manifests[0]["levels"]["scale"]
    levels: Json = {"default": default, "scale": scale, "members": []}
    graphs: Json = {}
    files: dict[str, bytes] = {}
    cards = [CARD.format(name=name, method=METHODS[method])]
    for number, (folder, manifest, share) in enumerate(zip(folders, manifests, shares, strict=True), 1):
        if (manifest["language"], _labels(manifest["levels"]["scale"])) != (language, _labels(scale)):
            raise InputError(f"{folder} and {folders[0]} differ in language or scale; join bundles that share both")
        own = _renamed(manifest, {file: f"{number}-{file}" for file in manifest["files"]})
        files |= {f"{number}-{file}": bundle.read_file(folder, file) for file in manifest["files"]}
        graphs |= {f"{number}-{graph}": entry for graph, entry in own["graphs"].items()}
        members = own["levels"]["members"]
        total = sum(member.get("weight") or 1 for member in members)
        for member in members:
            weight = share * (member.get("weight") or 1) / total
            levels["members"].append(member | {"graph": f"{number}-{member['graph']}", "weight": weight})
        if "lexicon" in own["levels"]:
            levels.setdefault("lexicon", own["levels"]["lexicon"])
        cards.append((folder / bundle.CARD).read_text(encoding="utf-8"))
    if any(manifest["levels"].get("trimmed") for manifest in manifests):
        levels["trimmed"] = True
    if method == "fusion":
        levels |= _fused_constants([manifest["levels"] for manifest in manifests], shares)
    else:
        levels["decoding"] = {"ensemble": method.replace("-", "_")}
    purpose = f"Ensemble ({method}) of {', '.join(manifest['name'] for manifest in manifests)}"
    Bundle(name, language, purpose, Part(levels, graphs, files)).write(out, "\n---\n\n".join(cards))


def _shares(bundles: int, method: str, weights: Sequence[float] | None) -> list[float]:
    if bundles < 2:
        raise InputError("an ensemble needs two bundles or more; name each one's folder")
    if weights and method != "fusion":
        raise InputError(f"--method {method} weighs every member equally; leave --weights out or use fusion")
    weights = weights or [1] * bundles
    if len(weights) != bundles or not all(0 < weight < math.inf for weight in weights):
        raise InputError(f"--weights needs {bundles} numbers above 0, one for each bundle")
    return [weight / sum(weights) for weight in weights]


def _read_member(folder: Path) -> Json:
    """Return a bundle's manifest. Its files are checked here, since the ensemble gives them new checksums."""
    try:
        manifest = bundle.read_manifest(folder)
        checksums = manifest["files"]
    except (OSError, ValueError, KeyError):
        raise InputError(f"{folder / bundle.MANIFEST} is missing or damaged; give a bundle's folder") from None
    for file, checksum in checksums.items():
        if hashlib.sha256((folder / file).read_bytes()).hexdigest() != checksum:
            raise InputError(f"{folder / file} does not match its checksum; copy the bundle again")
    levels = manifest.get("levels")
    if not levels or "classifier" in levels or any(member["input"].get("features") for member in levels["members"]):
        raise InputError(f"{folder} is not a sentence model; give bundles that `fit`, `import` or `ensemble` wrote")
    return manifest


def _labels(scale: Json) -> Any:
    """A bundle's own scale has the bundle's name, so its labels tell it from others."""
    return scale.get("labels", scale["name"])


def _renamed(part: Any, names: dict[str, str]) -> Any:
    """Return part of a manifest with new names for its files."""
    if isinstance(part, dict):
        return {key: _renamed(value, names) for key, value in part.items()}
    if isinstance(part, list):
        return [_renamed(value, names) for value in part]
    return names.get(part, part)


def _fused_constants(members: Sequence[Json], shares: Sequence[float]) -> Json:
    """Average the members' constants with the weights of their scores. A member without cut points rounds."""
    cuts = [member.get("decoding", {}).get("cuts") for member in members]
    if not any(cuts):
        return {"decoding": {}}
    rounding = (1.5 + np.arange(len(max(filter(None, cuts))))).tolist()
    constants: Json = {"decoding": {"cuts": _mean([each or rounding for each in cuts], shares)}}
    confidences = [member["decoding"].get("confidence") for member in members]
    if all(confidences):
        constants["decoding"]["confidence"] = _mean(confidences, shares)
    heads = [member.get("head", {}) for member in members]
    if all(each.get("inputs") == [HARDEST] for each in heads):
        constants["head"] = {"inputs": [HARDEST], "level": _mean([each["level"] for each in heads], shares)}
    return constants


def _mean(parts: Sequence[Any], shares: Sequence[float]) -> Any:
    if isinstance(parts[0], dict):
        return {key: _mean([part.get(key, 0) for part in parts], shares) for key in parts[0]}
    return np.average(parts, axis=0, weights=shares).round(4).tolist()
