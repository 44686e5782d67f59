"""The top line: the models, what the chart shows, and whether it is being recorded."""

from pathlib import PurePath

from rich.text import Text
from textual.reactive import reactive
from textual.widget import Widget

from processors.events import Setup
from processors.spelling import printable
from processors.view import THRESHOLD
from rinc_tui import theme


class StatusBar(Widget):
    setup: reactive[Setup | None] = reactive(None)
    state: reactive[Text] = reactive(Text)

    def render(self) -> Text:
        line = Text("rinc-tui", theme.STRONG)
        room = self.size.width - self.state.cell_len - 1
        if setup := self.setup:
            own = setup.encoder if setup.encoder != setup.parser_encoder else None
            models = [PurePath(m.name).name for m in (setup.parser, own, setup.lm) if m]
            line = Text(printable(" · ".join(models)), theme.STRONG)
            fitting = [text for text in _measure(setup) if line.cell_len + len(text) + 3 <= room]
            line.append(f"   {fitting[0]}" if fitting else "", theme.MUTED + theme.REGULAR)
        line.truncate(max(room, 0), overflow="ellipsis", pad=True)
        return Text.assemble(line, " ", self.state)


def _measure(setup: Setup) -> list[str]:
    """What the cells are, from the fullest wording to the shortest."""
    if setup.parser:
        threshold = f"τ {THRESHOLD:.2f}"
        names = ["label JSD against the previous step", "label JSD vs previous step", "label JSD"]
        return [f"{name} · {threshold}" for name in names]
    if setup.encoder:
        name = f"{setup.distance} distance"
        return [f"{name} in the last layer, against the previous step", f"{name}, last layer"]
    return []
