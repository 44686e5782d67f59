"""The chart's lines as styled text. Each has a part that stays in view and a part that scrolls."""

from dataclasses import dataclass
from typing import TypeAlias

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from processors.divergence import MAX_JSD
from processors.events import Setup, Step, WordMeasures
from processors.session import Change, Sentence
from processors.spelling import printable
from rinc_tui import theme

Line: TypeAlias = tuple[list[Segment], list[Segment]]

HEADER_LINES = 2

_CELL = 5
_WIDEST_TOKEN = 18
_BARS = "▁▂▃▄▅▆▇█"
_MOST_SURPRISAL, _MOST_ENTROPY = 20.0, 2.5  # bits for a full bar
_MEASURES_WIDTH = 17


@dataclass(frozen=True)
class ChartRows:
    sentence: Sentence
    has_lm: bool
    label_width: int
    columns: list[int]  # widths
    staggered: bool  # tokens alternate between the header's lines, and so get two columns each
    hottest: float

    @classmethod
    def fit(cls, sentence: Sentence, width: int) -> "ChartRows":
        """The roomiest layout for `width` cells, or the narrowest if even that has to scroll."""
        has_lm = any(word.lm for word in sentence.words)
        tokens = [min(cell_len(printable(step.token)), _WIDEST_TOKEN) for step in sentence.steps]
        label = min(max([10, *tokens]), max(10, width // 8))
        natural = [max(_CELL + 1, token + 1) for token in tokens]
        room = width - (label + 6 + _MEASURES_WIDTH * has_lm)
        narrow = _CELL + ((_CELL + 1) * len(tokens) <= room)
        staggered = sum(natural) > room
        columns = [narrow] * len(tokens) if staggered else natural
        # Distances between states have no upper bound that is ever reached.
        hottest = max(
            [1e-6, *(v for step in sentence.steps if not step.parse for v in _values(step))]
        )
        parsed = any(step.parse for step in sentence.steps)
        return cls(sentence, has_lm, label, columns, staggered, MAX_JSD if parsed else hottest)

    @property
    def fixed_width(self) -> int:
        return self.label_width + 6 + _MEASURES_WIDTH * self.has_lm

    def header(self, line: int) -> Line:
        last = line == HEADER_LINES - 1
        titles = (" surprisal entropy" if last else "").ljust(_MEASURES_WIDTH + 1) * self.has_lm
        fixed = [
            Segment(titles.rjust(self.fixed_width - 2), theme.MUTED),
            Segment(" │", theme.FAINT),
        ]
        cells: list[Segment] = []
        at = start = 0
        for index, (step, width) in enumerate(zip(self.sentence.steps, self.columns, strict=True)):
            if index % 2 != line if self.staggered else last:
                room = sum(self.columns[index : index + 1 + self.staggered])
                name = _fitted(step.token, room - 1).rstrip()
                indent = max(
                    1, (width - _CELL) // 2 + _CELL - cell_len(name) - (_CELL - cell_len(name)) // 2
                )
                indent = min(indent, room - cell_len(name)) if cell_len(name) < _CELL else 1
                cells.append(Segment(" " * (start + indent - at) + name, theme.STRONG))
                at = start + indent + cell_len(name)
            start += width
        return fixed, cells

    def row(self, number: int, selected_word: int) -> Line:
        step = self.sentence.steps[number - 1]
        selected = step.word_index == selected_word
        fixed = [
            Segment(f"{'›' * selected}{number}".rjust(3) + " ", theme.MUTED),
            Segment(
                _fitted(step.token, self.label_width), theme.STRONG if selected else theme.PLAIN
            ),
        ]
        if self.has_lm:
            opens_word = (
                number == 1 or self.sentence.steps[number - 2].word_index != step.word_index
            )
            fixed += _measures(self.sentence.words[step.word_index - 1].lm if opens_word else None)
        fixed = list(Segment.apply_style(fixed, theme.SELECTED if selected else None))
        changes = {change.token_index: change for change in self.sentence.changes(number)}
        cells = []
        for index, (value, width) in enumerate(zip(_values(step), self.columns, strict=False), 1):
            text, style = (
                ("   · ", theme.FAINT) if index == number else self._cell(value, changes.get(index))
            )
            indent = (width - _CELL) // 2
            cells.append(Segment(" " * indent + text.ljust(width - indent), style))
        return [
            *Segment.adjust_line_length(fixed, self.fixed_width - 1),
            Segment("│", theme.FAINT),
        ], cells

    def _cell(self, value: float, change: Change | None) -> tuple[str, Style]:
        mark = " " if not change else "!" if change.flagged else "~"
        digits = (
            f"{value:.2f}"[1:]
            if value < 0.995
            else f"{value:.1f}"
            if value < 9.95
            else f"{value:3.0f}"
        )
        if digits == ".00" and not change:
            return "  .00", theme.FAINT
        style = theme.heat(round(100 * value / self.hottest))
        return f" {mark}{digits}", style + Style(bold=True) if change else style


def legend(setup: Setup) -> Text:
    parts: list[tuple[str, Style]] = []
    if setup.parser:
        parts += [("!", theme.FLAG), (" flagged  ", theme.MUTED)]
        parts += [("~", theme.FLAG), (" edited, not flagged  ", theme.MUTED)]
    if setup.calibration:
        parts += [("▲", theme.SPIKE), (" entropy spike  ", theme.MUTED)]
    if setup.parser:
        scale = [(" ", theme.heat(percent)) for percent in range(0, 101, 14)]
        parts += [(" JSD 0 ", theme.MUTED), *scale, (f" {MAX_JSD:.2f} nats", theme.MUTED)]
    if setup.lm and not setup.calibration:
        parts += [("  no spikes: this language model is not calibrated", theme.MUTED)]
    return Text.assemble(*parts)


def _values(step: Step) -> list[float]:
    if step.parse:
        return step.parse.jsd_previous
    return step.meaning.previous[-1] if step.meaning else []


def _measures(lm: WordMeasures | None) -> list[Segment]:
    if not lm:
        return []
    spike = Segment(" ▲" if lm.spike and lm.spike.fired else "", theme.SPIKE)
    return [
        *_bar(lm.surprisal, _MOST_SURPRISAL, "5.1f", theme.SURPRISAL),
        *_bar(lm.entropy_global, _MOST_ENTROPY, "5.2f", theme.ENTROPY),
        spike,
    ]


def _bar(value: float | None, most: float, form: str, style: Style) -> list[Segment]:
    if value is None:
        return [Segment("       -", theme.FAINT)]
    bar = _BARS[int(min(max(value / most, 0), 0.999) * len(_BARS))]
    return [Segment(f"  {bar}", style), Segment(format(value, form), theme.PLAIN)]


def _fitted(token: str, width: int) -> str:
    text = printable(token)
    return (
        set_cell_size(text, width)
        if cell_len(text) <= width
        else set_cell_size(text, width - 1) + "…"
    )
