"""A widget that draws lines of text about the scene, and only when it is in view."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from rinc_tui import theme
from rinc_tui.explore.explorer import Scene

Painter: TypeAlias = Callable[[Scene, theme.Palette, Size], Iterable[Text]]


class Lines(Widget):
    """Changing its text repaints it without laying the screen out again."""

    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._make: Callable[[Size], Iterable[Text]] = lambda size: ()
        self._lines: list[Text] | None = None

    def draw(self, make: Callable[[Size], Iterable[Text]]) -> None:
        self._make, self._lines = make, None
        self.refresh()

    def on_resize(self) -> None:
        self.draw(self._make)

    def render_line(self, y: int) -> Strip:
        if self._lines is None:
            self._lines = list(self._make(self.content_size))
        width = self.content_size.width
        if y >= len(self._lines):
            return Strip.blank(width, self.rich_style)
        line = self._lines[y]
        if line.cell_len > width:
            line.truncate(width, overflow="ellipsis")
        strip = Strip(Text.assemble(line).render(self.app.console))
        return strip.extend_cell_length(width).apply_style(self.rich_style)


class Panel(Lines):
    def __init__(self, id: str, painter: Painter) -> None:
        super().__init__(id)
        self._painter = painter

    def show(self, scene: Scene | None, palette: theme.Palette) -> None:
        self.draw(lambda size: self._painter(scene, palette, size) if scene else ())
