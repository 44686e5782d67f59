"""rinc-tui export"""

import io
import sys
from argparse import Namespace

from processors.analysis.csv_output import write_csv
from processors.analysis.tables import TABLES, View
from processors.errors import RincError
from processors.files import atomically
from processors.recording.reader import Recording
from processors.session import THRESHOLD, fold
from rinc_tui.commands.output import free_output
from rinc_tui.terminal import say


def run(arguments: Namespace) -> int:
    recording = Recording(arguments.recording)
    table = TABLES[arguments.table]
    view = View(THRESHOLD if arguments.threshold is None else arguments.threshold, arguments.layer)
    records = (r for sentence in fold(recording.events(say)) for r in table.records(sentence, view))
    if arguments.output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        write_csv(sys.stdout, table.columns, records, arguments.verbatim)
        return 0
    output = free_output(arguments, recording.path)
    if output.suffix.lower() in (".tsv", ".xlsx", ".xls"):
        raise RincError(f"Tables are written as CSV. Name the output {output.with_suffix('.csv')}.")
    with atomically(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, table.columns, records, arguments.verbatim)
    return 0
