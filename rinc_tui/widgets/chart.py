"""The triangular chart. Only the visible lines are drawn, and the headers stay in view."""

import math

from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from processors.session import Sentence
from rinc_tui.widgets.chart_rows import CELL, HEADER_LINES, ChartRows


class Chart(ScrollView, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self._rows = ChartRows.fit(Sentence(1), 0)
        self._selected_word = 0

    def show(self, sentence: Sentence, selected_word: int) -> None:
        """Draws `sentence`, and scrolls to where the selected word meets the diagonal."""
        self._selected_word = selected_word
        room = self.outer_size.width - self.styles.scrollbar_size_vertical
        self._rows = rows = ChartRows.fit(sentence, room)
        width = rows.fixed_width + sum(rows.columns)
        slack = CELL - 1 if width > room else 0  # to scroll by whole cells, which keep their marks
        self.virtual_size = Size(width + slack, HEADER_LINES + len(sentence.steps))
        self.refresh()
        self.call_after_refresh(self._reveal)

    def on_resize(self) -> None:
        self.show(self._rows.sentence, self._selected_word)

    def page(self, direction: int) -> None:
        room = self.scrollable_content_region.width - self._rows.fixed_width
        self.scroll_relative(x=direction * max(1, room // CELL - 1) * CELL, animate=False)

    def _reveal(self) -> None:
        rows, view = self._rows, self.scrollable_content_region
        own = [s.step for s in rows.sentence.steps if s.word_index == self._selected_word] or [1]
        x = rows.fixed_width + sum(rows.columns[: own[-1]]) - view.width
        y = max(min(self.scroll_y, own[0] - 1), HEADER_LINES + own[-1] - view.height)
        self.scroll_to(
            max(math.ceil(x / CELL), 0) * CELL, y, animate=False, immediate=True, force=True
        )

    def render_line(self, y: int) -> Strip:
        rows, (left, top), width = self._rows, self.scroll_offset, self.size.width
        number = top + y - HEADER_LINES + 1
        if y < HEADER_LINES:
            fixed, cells = rows.header(y)
        elif number <= len(rows.sentence.steps):
            fixed, cells = rows.row(number, self._selected_word)
        else:
            return Strip.blank(width, self.rich_style)
        line = Strip(fixed) + Strip(cells).crop(left, left + width)
        return line.crop_extend(0, width, None).apply_style(self.rich_style)
