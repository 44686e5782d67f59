"""rinc-tui run"""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing

from processors.batch import Text, run_texts
from processors.choices import Choices
from processors.engine import Engine
from processors.errors import LimitError, RincError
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

        with closing(Writer(output, models.setup, overwrite=arguments.force)) as writer:
            progress("Running", 0, len(numbered))
            for events in run_texts(Engine(models), texts()):
                writer.write(events)
                written += 1
                progress("Running", events[0].sentence, len(numbered))
    say(f"Wrote {written} of {len(numbered)} sentences to {output}.")
    return int(written < len(numbered))
