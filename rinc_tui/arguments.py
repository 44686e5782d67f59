"""The command line's grammar. It imports nothing heavy, so that --help is instant."""

import argparse
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from processors import __version__
from processors.choices import Choices
from processors.models.training.recipe import Recipe
from processors.treebank.augment import AUGMENTATIONS
from rinc_tui.terminal import say

RECORDINGS = Path("recordings")

Settings = TypeVar("Settings", Choices, Recipe)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: {message}. See `{self.prog} --help`.")
        raise SystemExit(2)


def settings(kind: type[Settings], arguments: argparse.Namespace) -> Settings:
    """The options that were given, over the defaults of `kind`."""
    return kind(**{f.name: getattr(arguments, f.name) for f in fields(kind) if f.name in arguments})


def parse(argv: Sequence[str]) -> argparse.Namespace:
    top = _Parser(
        prog="rinc-tui",
        description="Watch Transformers change their mind, word by word. "
        "With no command, opens the live screen.",
    )
    top.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    _models(top)
    keep = top.add_argument_group("recording").add_mutually_exclusive_group()
    keep.add_argument("--record", type=Path, default=RECORDINGS, metavar="DIR", help=_DEFAULT)
    keep.add_argument("--no-record", action="store_true", help="keep nothing")
    top.set_defaults(command="live")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")
    for define in (_replay, _run, _export, _train, _evaluate, _calibrate, _download):
        name, summary = define.__name__.lstrip("_"), define.__doc__
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(command=name)
        define(command)
    return top.parse_args(argv)


_DEFAULT = "default: %(default)s"


def _replay(parser: argparse.ArgumentParser) -> None:
    """play a recording back; needs no model"""
    parser.add_argument(
        "recording",
        type=Path,
        nargs="?",
        default=RECORDINGS,
        help=f"a file, or a folder for its newest recording (default: {RECORDINGS}/)",
    )
    parser.add_argument("--speed", type=_positive(float), default=1.0, metavar="X", help=_DEFAULT)


def _run(parser: argparse.ArgumentParser) -> None:
    """make a recording from a text file, without a screen"""
    parser.add_argument("input", type=Path, help="one sentence a line, or - for standard input")
    _output(parser, "OUT.jsonl", required=True)
    _models(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    """print one of a recording's tables as CSV; needs no model"""
    parser.add_argument("recording", type=Path)
    parser.add_argument("--table", required=True, choices=["words", "tokens", "cells", "sentences"])
    parser.add_argument(
        "--layer",
        type=int,
        metavar="N",
        help="for meaning; 0 is the embeddings (default: the last)",
    )
    parser.add_argument(
        "--threshold",
        type=_number(float, lambda x: 0 <= x < math.inf, "a number, 0 or more"),
        metavar="T",
        help="flag a label JSD above this, in nats (default: 0.45 ln 2 = 0.312)",
    )
    parser.add_argument(
        "--verbatim",
        action="store_true",
        help="do not guard text that a spreadsheet or a terminal would act on",
    )
    _output(parser, "FILE", required=False)


def _train(parser: argparse.ArgumentParser) -> None:
    """train a parser on a frozen encoder; the same command continues an interrupted run"""
    parser.add_argument("treebank", type=Path, help="training trees, in CoNLL-U")
    parser.add_argument(
        "--dev",
        type=Path,
        metavar="FILE",
        help="held-out trees, to score each epoch and to calibrate head probabilities",
    )
    _output(parser, "DIR", required=True)
    _option(parser, "--encoder", "NAME|DIR", f"default: {Recipe.encoder}")
    parser.add_argument(
        "--augment",
        type=_augmentations,
        default=Recipe.augment,
        metavar="NAMES",
        help=f"none, all, or some of {','.join(AUGMENTATIONS)}. All but speech are for English "
        f"(default: {','.join(Recipe.augment)})",
    )
    share = _number(float, lambda x: 0 <= x < 1, "a number from 0 to below 1")
    natural = _number(int, lambda x: 0 <= x < 2**32, "a whole number from 0 to 2^32")
    for name, kind in (
        *(("epochs", _positive(int)), ("learning_rate", _positive(float))),
        *(("batch_tokens", _positive(int)), ("dropout", share), ("seed", natural)),
    ):
        option, default = f"--{name.replace('_', '-')}", getattr(Recipe, name)
        parser.add_argument(option, type=kind, default=default, metavar="N", help=_DEFAULT)
    parser.add_argument(
        "--work",
        type=Path,
        metavar="DIR",
        help="keep the encoder's states and the checkpoint here, for other runs to share "
        "(default: inside the output, and deleted at the end)",
    )
    _device(parser)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    """score a parser on a treebank"""
    parser.add_argument("treebank", type=Path, help="trees in CoNLL-U")
    _option(parser, "--model", "NAME|DIR", f"the parser (default: {Choices.model})")
    parser.add_argument(
        "--variant",
        choices=list(AUGMENTATIONS),
        help="score varied copies of the trees; speech is lower-cased, without punctuation",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    _runtime(parser)


def _calibrate(parser: argparse.ArgumentParser) -> None:
    """fit the spike rule for a language model"""
    parser.add_argument("text", type=Path, help="a .conllu treebank, or one sentence a line")
    _output(parser, "OUT.json", required=True)
    _language_model(parser)
    _runtime(parser)


def _download(parser: argparse.ArgumentParser) -> None:
    """fetch and prepare the models, for use offline"""
    _models(parser)


def _models(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("models", "Each is a name or a folder, or none.")
    _option(group, "--model", "PARSER", f"the parser (default: {Choices.model})")
    _option(group, "--encoder", "ENCODER", "for meaning (default: the parser's, from one pass)")
    _language_model(group)
    _option(group, "--calibration", "FILE", "spike rules that `calibrate` fitted", type=Path)
    distances = ["cosine", "euclidean", "manhattan"]
    _option(group, "--distance", None, "between states (default: cosine)", choices=distances)
    _switch(group, "leading_space", "for meaning, put no space before the first token")
    _runtime(group)


def _language_model(group: argparse._ActionsContainer) -> None:
    _option(group, "--lm", "LM", f"the causal language model (default: {Choices.lm})")
    _switch(group, "bos", "give it no start token, so the first word has no surprisal")


def _runtime(group: argparse._ActionsContainer) -> None:
    _device(group)
    summary = "auto is ONNX Runtime on a CPU, if the model exports (default: auto)"
    _option(group, "--runtime", None, summary, choices=["auto", "torch"])


def _device(group: argparse._ActionsContainer) -> None:
    _option(group, "--device", None, "default: cpu", choices=["cpu", "cuda", "mps", "auto"])


def _option(
    group: argparse._ActionsContainer, name: str, metavar: str | None, summary: str, **more: Any
) -> None:
    # With no default here, the option also counts when it stands before the command's name.
    group.add_argument(name, default=argparse.SUPPRESS, metavar=metavar, help=summary, **more)


def _switch(group: argparse._ActionsContainer, setting: str, summary: str) -> None:
    name = f"--no-{setting.replace('_', '-')}"
    group.add_argument(
        name, dest=setting, action="store_false", default=argparse.SUPPRESS, help=summary
    )


def _output(parser: argparse.ArgumentParser, metavar: str, required: bool) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar=metavar, required=required)
    parser.add_argument("--force", action="store_true", help="replace an output that exists")


def _augmentations(text: str) -> tuple[str, ...]:
    names = {"none": [], "all": list(AUGMENTATIONS)}.get(text, text.split(","))
    if unknown := [name for name in names if name not in AUGMENTATIONS]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is not one of {', '.join(AUGMENTATIONS)}")
    return tuple(name for name in AUGMENTATIONS if name in names)


def _positive(kind: type[float]) -> Callable[[str], float]:
    return _number(kind, lambda x: 0 < x < math.inf, f"a {'whole ' * (kind is int)}number above 0")


def _number(
    kind: type[float], valid: Callable[[float], bool], wanted: str
) -> Callable[[str], float]:
    def convert(text: str) -> float:
        with suppress(ValueError):
            if valid(value := kind(text)):
                return value
        raise argparse.ArgumentTypeError(f"'{text}' is not {wanted}")

    return convert
