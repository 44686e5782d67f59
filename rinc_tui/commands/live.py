"""rinc-tui, with no command."""

import os
import shlex
import sys
from argparse import Namespace

from processors.choices import Choices
from rinc_tui.arguments import settings
from rinc_tui.commands.screen import require_terminal, show
from rinc_tui.live_app import LiveApp
from rinc_tui.terminal import say


def run(arguments: Namespace) -> int:
    require_terminal("The live screen", "For a file or a pipe, use `rinc-tui run - -o OUT.jsonl`.")
    folder = None if arguments.no_record else arguments.record
    app = LiveApp(settings(Choices, arguments), folder, "keep_states" in arguments)
    try:
        status = show(app)
    finally:
        idle = app.worker.stop()
        if path := app.worker.recorder.path:
            say(f"Recorded to {path}. Play it with: rinc-tui replay {shlex.quote(str(path))}")
    if app.worker.behind and not arguments.no_record:
        say("The last words were still waiting for the models, and were not recorded.")
    if not idle:
        # A download or a model's pass cannot be interrupted, and has nothing left to save.
        sys.stdout.flush()
        os._exit(status)
    return status
