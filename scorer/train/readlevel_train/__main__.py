"""The trainer's command line.

Each command is a module of `recipes`. Only the chosen one is imported, since most of them load PyTorch.
"""

import argparse
import importlib
import logging
import sys

from readlevel_train.errors import InputError

COMMANDS = {
    "fit": ("fit", "train an Arabic sentence model on BAREC files, with a choice of model, variant and loss"),
    "teacher": ("teacher", "fine-tune a Hugging Face encoder on BAREC files, and label other text with it"),
    "ensemble": ("ensemble", "join sentence bundles into one"),
    "import": ("import_bert", "turn a Hugging Face BERT classifier or regressor into a bundle"),
    "documents": ("documents", "train a document classifier on your own labelled documents"),
    "compare-arabic": ("compare_arabic", "compare the Arabic variants, losses, ensembles and the graph model"),
    "compare-documents": ("compare_documents", "compare document features and classifiers"),
    "ar-explain": ("explain", "rebuild the built-in Arabic reasons and easier words"),
    "vi-explain": ("explain", "rebuild the built-in Vietnamese reasons and easier words"),
    "en-explain": ("explain", "rebuild the built-in English reasons and easier words"),
    "language-id": ("language_id", "rebuild the built-in language identifier"),
    "ar-barec": ("ar_barec", "rebuild the built-in Arabic level bundle"),
    "ar-morphology": ("ar_morphology", "rebuild the built-in Arabic morphology"),
    "ar-diacritics": ("ar_diacritics", "rebuild the built-in Arabic diacritizer"),
    "vi-analysis": ("vi_analysis", "rebuild the built-in Vietnamese analysis"),
    "vi-grade": ("vi_grade", "rebuild the built-in Vietnamese level bundle"),
    "en-grade": ("en_grade", "rebuild the built-in English level bundle"),
    "en-analysis": ("en_analysis", "rebuild the built-in English analysis"),
    "en-onestop": ("en_onestop", "rebuild the built-in bundle for OneStopEnglish's three levels"),
}


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="readlevel-train", description="Fit and export readlevel's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (path, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = importlib.import_module(f"readlevel_train.recipes.{path}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("readlevel_train").setLevel(logging.INFO)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        print(f"readlevel-train: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
