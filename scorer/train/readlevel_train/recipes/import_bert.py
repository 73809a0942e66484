"""The `import` command."""

import argparse
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from readlevel_train.bundle import Bundle, Part
from readlevel_train.data.barec import LEVELS
from readlevel_train.errors import InputError
from readlevel_train.models.bert import bert_export
from readlevel_train.recipes import options
from readlevel_train.worker import Json

AS_TYPED = "text"
ARABIC_VARIANTS = ("word", "lex", "d3tok", "d3lex")

CARD = """# {name}

Imported from `{source}` with its weights unchanged{precision}. That model's card gives its data, terms, measured
figures and limits, and its terms hold for this bundle.

It reads a sentence's `{variant}` variant, and its level on the scale `{scale}` is {decoding}. Confidence is not
calibrated.
"""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a Hugging Face name, or a folder written by save_pretrained")
    options.add_destination(parser)
    parser.add_argument("--language", choices=("ar", "vi", "en"), default="ar", help="default: ar")
    parser.add_argument(
        "--variant",
        type=str.lower,
        choices=(AS_TYPED, *ARABIC_VARIANTS),
        help="what the model was trained on; text is the sentence as typed (default: the one in the model's name)",
    )
    parser.add_argument("--labels", nargs="+", metavar="LABEL", help="the labels from easiest to hardest")
    parser.add_argument("--offset", type=float, help="added to a regressor's score to put it on a scale from 1")
    parser.add_argument("--int8", action="store_true", help="compute in 8 bits on the CPU: faster, and a little off")


def run(args: argparse.Namespace) -> None:
    name = options.bundle_name(args.out)
    variant = choose_variant(args.model, args.language, args.variant)
    model, tokenizer = load(args.model)
    if model.config.num_labels == 1:
        order, labels, offset = [], args.labels or [], choose_offset(args.model, args.offset)
        if len(labels) < 2 and args.language != "ar":
            raise InputError(f"{args.model} is a regressor and does not name its levels; list them with --labels")
        decoding = f"the model's score plus {offset:g}, rounded"
    else:
        if args.offset is not None:
            raise InputError(f"{args.model} is a classifier, and --offset is for regressors; leave it out")
        names = [model.config.id2label[index] for index in range(model.config.num_labels)]
        order = order_labels(args.model, [str(each) for each in names], args.labels)
        labels, offset, decoding = [str(names[index]) for index in order], 0, "the most probable label"
    is_barec = args.language == "ar" and len(labels) in (0, LEVELS)
    scale: Json = {"name": "barec19"} if is_barec else {"name": name, "labels": labels}

    exported = bert_export.classifier(model, tokenizer, "bert", order=order, offset=offset, int8=args.int8)
    source = options.model_name(args.model)
    content = Part({"default": args.default, "scale": scale}) | exported.member(variant)
    precision = ", but rounded to int8 for the CPU" if args.int8 else ""
    card = CARD.format(
        name=name, source=source, precision=precision, variant=variant, scale=scale["name"], decoding=decoding
    )
    Bundle(name, args.language, f"Levels from {source}", content).write(args.out, card)
    log.info("wrote %s: it reads %s, and its %s level is %s", args.out, variant, scale["name"], decoding)


def load(source: str) -> tuple[Any, Any]:
    """Return a fine-tuned model and its tokenizer."""
    try:
        config = AutoConfig.from_pretrained(source, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        bert_export.check(config, tokenizer)
        model, report = AutoModelForSequenceClassification.from_pretrained(
            source, dtype=torch.float32, output_loading_info=True
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"cannot load {source}; give a Hugging Face name or a whole model folder. {error}") from None
    if report["missing_keys"]:
        raise InputError(
            f"{source} has no weights for {min(report['missing_keys'])}, so its levels would be random; "
            "give a fine-tuned sequence classifier, or train one with `readlevel-train fit`"
        )
    if config.num_labels > 1 and config.problem_type not in (None, "single_label_classification"):
        raise InputError(f"{source} was trained for {config.problem_type}; give a model that gives one level")
    return model, tokenizer


def choose_variant(source: str, language: str, given: str | None) -> str:
    """Return the input variant. It is never guessed, since a wrong one gives wrong levels and no error."""
    if language != "ar":
        if given in ARABIC_VARIANTS:
            raise InputError(f"the variant {given} is Arabic; leave --variant out for --language {language}")
        return AS_TYPED
    if given:
        return given
    named = set(re.split(r"[-_.]", Path(source).name.lower())).intersection(ARABIC_VARIANTS)
    if len(named) != 1:
        raise InputError(
            f"the name {source} does not say what the model was trained on; "
            f"give --variant {AS_TYPED} for sentences as typed, or one of {', '.join(ARABIC_VARIANTS)}"
        )
    return named.pop()


def choose_offset(source: str, given: float | None) -> float:
    if given is not None:
        return given
    # The BAREC authors' regressors are read as round(score + 0.5).
    return 0.5 if re.fullmatch(r"readability-.*-reg", Path(source).name) else 0


def order_labels(source: str, labels: Sequence[str], given: Sequence[str] | None) -> list[int]:
    """Return the indices of a classifier's labels from easiest to hardest: as given, or by the numbers in them."""
    if given:
        if sorted(given) != sorted(set(labels)) or len(given) != len(labels):
            raise InputError(f"--labels must list each label of {source} once: {' '.join(labels)}")
        return [labels.index(label) for label in given]
    found = [match for label in labels if (match := re.match(r"(\D*)(\d+)", label))]
    numbers = [int(match[2]) for match in found]
    if len(set(numbers)) != len(labels) or len({match[1] for match in found}) != 1:
        raise InputError(
            f"the labels of {source} are not numbered ({' '.join(labels)}); give --labels, from easiest to hardest"
        )
    return sorted(range(len(labels)), key=numbers.__getitem__)
