"""Says in words what a word did to the parse, and why it is a spike."""

from rich.text import Text

from processors.events import ParseRow, Spike, Word
from processors.session import Sentence
from processors.spelling import printable
from rinc_tui import theme

_LONGEST_NAME = 24


def explain(sentence: Sentence, word_index: int) -> Text:
    word = sentence.words[word_index - 1]
    lines = _revisions(sentence, word)
    if word.lm and word.lm.spike and word.lm.spike.fired:
        lines.append(_spike(sentence, word, word.lm.spike, word.lm.attention))
    return Text("\n").join(lines)


def _revisions(sentence: Sentence, word: Word) -> list[Text]:
    name = (f"“{_name(word.word)}”", theme.STRONG)
    steps = [
        (s.step, s.parse) for s in sentence.steps if s.word_index == word.word_index and s.parse
    ]
    if not steps:
        return [Text.assemble(name, (" has no parse.", theme.MUTED))]
    edits, revised, only_flagged = [], set(), []
    for number, now in steps:
        for change in sentence.changes(number):
            index, before = change.token_index, sentence.steps[number - 2].parse
            token = _token(sentence, index)
            if not change.edit or not before:
                only_flagged.append(token)
                continue
            revised.add(index)
            edits.append(
                Text.assemble(
                    ("! " if change.flagged else "~ ", theme.FLAG),
                    (f"{token}: ", theme.STRONG),
                    (f"{_role(sentence, before, index)} → ", theme.MUTED),
                    _role(sentence, now, index),
                )
            )
    count = {0: "nothing", 1: "1 token"}.get(len(revised), f"{len(revised)} tokens")
    title = Text.assemble(name, f" revised {count}.")
    if only_flagged:
        title.append(f" Flagged, but unchanged: {', '.join(only_flagged)}.", theme.MUTED)
    # No-break spaces keep each edit on one line when several share a line.
    for edit in edits:
        edit.plain = edit.plain.replace(" ", "\N{NO-BREAK SPACE}")
    return [title, Text("   ").join(edits)] if edits else [title]


def _role(sentence: Sentence, parse: ParseRow, token_index: int) -> str:
    head, label = parse.heads[token_index - 1], printable(parse.labels[token_index - 1])
    return f"{label} of {_token(sentence, head)}" if head else "root"


def _spike(sentence: Sentence, word: Word, spike: Spike, attention: list[float]) -> Text:
    shares = sorted(zip(attention[1:], sentence.words, strict=False), key=lambda pair: -pair[0])
    places = ", ".join(f"{_name(earlier.word)} {share:.0%}" for share, earlier in shares[:3])
    kind = "a finite verb" if spike.rule == "finite_verb" else "a word"
    return Text.assemble(
        ("▲ spike: ", theme.SPIKE),
        f"its attention is unusually spread out for {kind} here (z = {spike.z:.1f}).",
        (f"\n  It went to {places}." if places else "", theme.MUTED),
    )


def _token(sentence: Sentence, index: int) -> str:
    """A token's name, with its row's number if another has the same."""
    tokens = [step.token for step in sentence.steps]
    name = _name(tokens[index - 1])
    return f"{name}[{index}]" if tokens.count(tokens[index - 1]) > 1 else name


def _name(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…")
