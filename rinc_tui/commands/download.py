"""rinc-tui download"""

from argparse import Namespace

from processors.choices import Choices
from processors.models.loading import load_models
from rinc_tui.arguments import settings
from rinc_tui.terminal import say, showing_progress


def run(arguments: Namespace) -> int:
    with showing_progress() as progress:
        load_models(settings(Choices, arguments), progress)
    say("The models are ready, and need no network from now on.")
    return 0
