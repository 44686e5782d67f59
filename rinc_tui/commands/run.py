"""rinc-tui run"""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, nullcontext
from itertools import chain

from processors.batch import Text, run_texts
from processors.choices import Choices
from processors.engine import Engine
from processors.errors import LimitError, RincError
from processors.files import atomically
from processors.models.loading import load_models
from processors.recording.writer import Writer
from processors.sources.text import lines, read_text
from rinc_tui.arguments import settings
from rinc_tui.commands.output import free_output
from rinc_tui.terminal import say, showing_progress

# Read as lines of text, these would give numbers for their commas and column names.
_NOT_PLAIN_TEXT = (".csv", ".tsv", ".xlsx", ".xls", ".conllu", ".jsonl", ".docx", ".rtf", ".pdf")


def run(arguments: Namespace) -> int:
    source = arguments.input
    if source.suffix.lower() in _NOT_PLAIN_TEXT:
        raise RincError(f"{source} is not plain text. Save its sentences one to a line, as .txt.")
    output = free_output(arguments, source)
    numbered = list(lines(read_text(source)))
    if not numbered:
        raise RincError(f"{source} has no words. Give a text file with one sentence a line.")
    written = 0
    with showing_progress() as progress:
        models = load_models(settings(Choices, arguments), progress)

        def texts() -> Iterator[Text]:
            # A refused line keeps its sentence number, so the others still match the file.
            for number, (line, text) in enumerate(numbered, 1):
                try:
                    yield Text.of(number, text, models)
                except LimitError as error:
                    say(f"rinc-tui: {source}, line {line} was skipped: {error}.")

        progress("Running", 0, len(numbered))
        results = run_texts(Engine(models), texts())
        if not (first := next(results, None)):
            raise RincError(f"No line of {source} could be run, so nothing was written.")
        # A new file keeps what an interruption leaves. An old one goes only for a whole new one.
        with (
            atomically(output) if output.exists() else nullcontext(output) as path,
            closing(Writer(path, models.setup, overwrite=arguments.force)) as writer,
        ):
            for events in chain([first], results):
                writer.write(events)
                written += 1
                progress("Running", events[0].sentence, len(numbered))
    say(f"Wrote {written} of {len(numbered)} sentences to {output}.")
    return int(written < len(numbered))
