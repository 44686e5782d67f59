"""The chart's lines as styled text. Each has a part that stays in view and a part that scrolls."""

from collections.abc import Iterable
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

CELL = 5
_WIDEST_TOKEN = 18
_BARS = "▁▂▃▄▅▆▇█"
_MOST_SURPRISAL, _MOST_ENTROPY = 20.0, 3.0  # bits for a full bar
_NUMBER_WIDTH, _MEASURES_WIDTH = 4, 18
_RULE = Segment("│", theme.FAINT)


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
        natural = [max(CELL + 1, token + 1) for token in tokens]
        room = width - _fixed_width(label, has_lm)
        staggered = sum(natural) > room
        narrow = CELL + 1 if (CELL + 1) * len(tokens) <= room else CELL
        columns = [narrow] * len(tokens) if staggered else natural
        return cls(sentence, has_lm, label, columns, staggered, _hottest(sentence))

    @property
    def fixed_width(self) -> int:
        return _fixed_width(self.label_width, self.has_lm)

    def header(self, line: int) -> Line:
        last = line == HEADER_LINES - 1
        titles = "surprisal entropy  " if last and self.has_lm else ""
        cells: list[Segment] = []
        written = column = 0
        for index, (step, width) in enumerate(zip(self.sentence.steps, self.columns, strict=True)):
            if (index % 2 != line) if self.staggered else last:
                room = sum(self.columns[index : index + 1 + self.staggered]) - 1
                name = _fitted(step.token, room).rstrip()
                start = column + max(1, (width - cell_len(name) + 1) // 2)
                cells.append(Segment(" " * (start - written) + name, theme.STRONG))
                written = start + cell_len(name)
            column += width
        return [Segment(titles.rjust(self.fixed_width - 1), theme.MUTED), _RULE], cells

    def row(self, number: int, selected_word: int) -> Line:
        step = self.sentence.steps[number - 1]
        changes = {change.token_index: change for change in self.sentence.changes(number)}
        contents = [self._cell(v, changes.get(i)) for i, v in enumerate(_values(step)[:-1], 1)]
        if _values(step):
            contents.append(("  ·", theme.FAINT))
        cells = [
            Segment((" " * ((width - CELL + 1) // 2) + text).ljust(width), style)
            for (text, style), width in zip(contents, self.columns, strict=False)
        ]
        return [*self._label(step, step.word_index == selected_word), _RULE], cells

    def _label(self, step: Step, selected: bool) -> Iterable[Segment]:
        """The token and, on a word's first row, the language model's values."""
        name = _fitted(step.token, self.label_width)
        label = [
            Segment(
                f"{'›' * selected}{step.step} ".rjust(_NUMBER_WIDTH)[-_NUMBER_WIDTH:], theme.MUTED
            ),
            Segment(name, theme.STRONG if selected else theme.PLAIN),
        ]
        if step.step == 1 or self.sentence.steps[step.step - 2].word_index != step.word_index:
            label += _measures(self.sentence.words[step.word_index - 1].lm)
        label = Segment.adjust_line_length(label, self.fixed_width - 1)
        return Segment.apply_style(label, theme.SELECTED if selected else None)

    def _cell(self, value: float, change: Change | None) -> tuple[str, Style]:
        digits = _three_characters(value)
        if not change and digits == ".00":
            return " .00", theme.FAINT
        style = theme.heat(round(100 * value / self.hottest))
        if not change:
            return f" {digits}", style
        return f"{'!' if change.flagged else '~'}{digits}", style + Style(bold=True)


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


def _fixed_width(label_width: int, has_lm: bool) -> int:
    return _NUMBER_WIDTH + label_width + _MEASURES_WIDTH * has_lm + len(_RULE.text)


def _hottest(sentence: Sentence) -> float:
    """The top of the colour scale. Distances between states have no natural one."""
    if any(step.parse for step in sentence.steps):
        return MAX_JSD
    return max([1e-6, *(value for step in sentence.steps for value in _values(step))])


def _three_characters(value: float) -> str:
    if value < 0.995:
        return f"{value:.2f}"[1:]
    return f"{value:.1f}" if value < 9.95 else f"{value:3.0f}"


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
        Segment(" "),
        *_bar(lm.entropy_global, _MOST_ENTROPY, "5.2f", theme.ENTROPY),
        spike,
    ]


def _bar(value: float | None, most: float, form: str, style: Style) -> list[Segment]:
    if value is None:
        return [Segment("      -", theme.FAINT)]
    bar = _BARS[int(min(max(value / most, 0), 0.999) * len(_BARS))]
    return [Segment(f" {bar}", style), Segment(format(value, form), theme.PLAIN)]


def _fitted(token: str, width: int) -> str:
    text = printable(token)
    return (
        set_cell_size(text, width)
        if cell_len(text) <= width
        else set_cell_size(text, width - 1) + "…"
    )
