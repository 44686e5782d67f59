"""rinc-tui settle"""

from argparse import Namespace

from processors.choices import Choices
from processors.models import settling_file
from processors.models.training.settle import settle
from processors.output.places import free_output
from processors.treebank.reader import read_treebank
from rinc_tui.arguments import settings
from rinc_tui.terminal import say, showing_progress


def run(arguments: Namespace) -> int:
    output = free_output(arguments.parser / settling_file.FILE, [], arguments.force)
    trees, device = read_treebank(arguments.treebank), settings(Choices, arguments).device
    with showing_progress() as progress:
        settle(str(arguments.parser.resolve()), trees, device, progress)
    say(f"Wrote {output}.")
    return 0
