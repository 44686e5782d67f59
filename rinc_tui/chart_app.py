"""The screen that live use and replay share: a session's newest sentence, drawn and explained."""

import asyncio
import signal
from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Footer, Static

from processors.events import Event, Setup
from processors.session import Session
from processors.spelling import printable
from rinc_tui.theme import THEME
from rinc_tui.widgets.chart import Chart
from rinc_tui.widgets.chart_rows import legend
from rinc_tui.widgets.explanation import explain
from rinc_tui.widgets.status import StatusBar


class ChartApp(App[Exception]):
    """Exits with the error that ended it, if one did."""

    TITLE = "rinc-tui"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "select(-1)", "Explain a word", key_display="↑↓", priority=True),
        Binding("down", "select(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", "Scroll", key_display="pgup pgdn", priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.session = Session()
        self.status, self.chart = StatusBar(), Chart()
        self.welcome, self.legend = Static(id="welcome"), Static(id="legend")
        self.explanation = Static(id="explanation")
        self._selected_word = 0

    def controls(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        yield from (self.status, self.welcome, self.chart, self.legend, self.explanation)
        yield from self.controls()
        yield Footer()

    def on_mount(self) -> None:
        self.draw()
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            # Windows has neither SIGHUP nor such handlers.
            with suppress(AttributeError, NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), self.exit)

    def use(self, setup: Setup) -> None:
        self.status.setup = setup
        self.legend.update(legend(setup))

    def take(self, events: Iterable[Event]) -> None:
        for event in events:
            self.session.apply(event)
        self._selected_word = len(self.session.latest.words) if self.session.latest else 0
        self.draw()

    def warn(self, message: str) -> None:
        self.notify(printable(message), severity="warning", timeout=10, markup=False)

    def draw(self) -> None:
        sentence = self.session.latest
        self.welcome.display, self.chart.display = sentence is None, sentence is not None
        if sentence:
            self.chart.show(sentence, self._selected_word)
        self.explanation.update(explain(sentence, self._selected_word) if sentence else Text())

    def action_select(self, offset: int) -> None:
        if sentence := self.session.latest:
            self._selected_word = min(max(self._selected_word + offset, 1), len(sentence.words))
            self.draw()

    def action_page(self, direction: int) -> None:
        self.chart.page(direction)
