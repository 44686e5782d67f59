"""The live screen. It is painted before the models load, and never waits for them."""

from collections.abc import Iterable
from pathlib import Path

from rich.text import Text
from textual import events
from textual.widget import Widget

from processors.choices import Choices
from processors.recording.recorder import Recorder
from processors.spelling import printable
from rinc_tui import theme
from rinc_tui.chart_app import ChartApp
from rinc_tui.widgets.word_line import WordLine
from rinc_tui.worker import Closed, Computed, Failed, Loaded, Loading, Notice, Worker

_BAR = 30
_INVITATION = Text.assemble(
    ("Type a sentence, and watch the models change their mind.\n\n", theme.STRONG),
    (
        "A space ends a word, Backspace takes one back, Enter ends the sentence.\n\nTry: ",
        theme.MUTED,
    ),
    "The professor noticed the grant gained more attention.\n\n",
)


class LiveApp(ChartApp):
    def __init__(self, choices: Choices, folder: Path | None, keep_states: bool = False) -> None:
        super().__init__()
        self.worker = Worker(choices, Recorder(folder, keep_states), self.post_message)
        self.line = WordLine(self.worker.submit)
        self._recording = folder is not None

    def controls(self) -> Iterable[Widget]:
        return [self.line]

    def on_mount(self) -> None:
        self.on_loading(Loading("Loading the models", 0, None))
        self.call_after_refresh(self.worker.start)

    def on_loading(self, message: Loading) -> None:
        line = Text(printable(message.task), theme.FLAG)
        if message.total:
            filled = round(_BAR * min(message.done / message.total, 1))
            line.append(f"\n{'━' * filled}{'─' * (_BAR - filled)}")
            line.append(f" {message.done / 1e6:.0f} of {message.total / 1e6:.0f} MB")
        else:
            line.append("…\n").append("You can type already.", theme.MUTED + theme.REGULAR)
        self.welcome.update(_INVITATION + line)
        self.status.state = Text("loading", theme.MUTED)

    def on_loaded(self, message: Loaded) -> None:
        self.use(message.setup)
        self.welcome.update(_INVITATION + "\n")
        self._show_recording()

    def on_computed(self, message: Computed) -> None:
        self.take(message.events)
        if self._recording and (failure := self.worker.recorder.failure):
            self._recording = False
            self.warn(f"This session is not being recorded. {failure}.")
            self._show_recording()

    def on_notice(self, message: Notice) -> None:
        self.warn(message.text)

    def on_closed(self, message: Closed) -> None:
        self.line.hide(message.words)

    def on_paste(self, event: events.Paste) -> None:
        """A paste into a window that has no focus reaches no widget."""
        self.line.paste(event.text)

    def on_failed(self, message: Failed) -> None:
        self.exit(message.error)

    def _show_recording(self) -> None:
        on, off = Text("● recording", theme.RECORDING), Text("○ not recording", theme.FLAG)
        self.status.state = on if self._recording else off
