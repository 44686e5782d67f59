"""Plays a recording back on the live screen's widgets."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.timer import Timer

from processors.errors import RincError
from processors.recording.playback import Playback
from processors.recording.reader import Recording
from processors.session import Session
from rinc_tui import theme
from rinc_tui.chart_app import ChartApp


class ReplayApp(ChartApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pause", "Pause"),
        Binding("left", "backward", "Step", key_display="←→"),
        Binding("right", "forward", show=False),
        Binding("q", "quit", show=False),
    ]

    def __init__(self, recording: Recording, speed: float = 1.0) -> None:
        super().__init__()
        self._setup, self._speed = recording.header.setup, speed
        self._playback = Playback(recording.events(self.warn))
        self._timer: Timer | None = None

    def on_mount(self) -> None:
        self.use(self._setup)
        self.welcome.update(Text("This recording has no words here.", theme.MUTED))
        self.call_later(self._play)

    def action_pause(self) -> None:
        if self._timer:
            self._rest()
            return
        if self._playback.ended:
            self._playback.rewind()
            self.session = Session()
        self._play()

    def action_forward(self) -> None:
        self._advance()
        self._rest()

    def action_backward(self) -> None:
        self.session = Session()
        self.take(self._playback.back())
        self._rest()

    def _play(self) -> None:
        if not self._advance() or self._playback.ended:
            self._rest()
            return
        self._timer = self.set_timer(self._playback.pause / self._speed, self._play)
        self._show(f"▶ replay {self._speed:g}×")

    def _advance(self) -> bool:
        try:
            self.take(self._playback.forward())
        except (RincError, OSError) as error:
            self.exit(error)
            return False
        return True

    def _rest(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = None
        self._show("■ end of replay" if self._playback.ended else "‖ paused")

    def _show(self, state: str) -> None:
        self.status.state = Text(state, theme.ENTROPY)
