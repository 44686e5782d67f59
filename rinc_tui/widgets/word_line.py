"""The line that is typed in. A space finishes a word, and Enter the sentence."""

from collections.abc import Callable, Sequence

from textual import events
from textual.binding import Binding
from textual.timer import Timer
from textual.widgets import Input

from processors.spelling import printable
from processors.tokenising import split_sentences, split_words

_LONGEST_PASTE = 50_000
_PAUSE_AFTER_EDIT = 0.3  # seconds before a change to an earlier word counts

_ACTIONS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class WordLine(Input):
    def __init__(self, changed: Callable[[Sequence[str], bool], None]) -> None:
        """`changed` gets the line's finished words, and whether the sentence has ended."""
        super().__init__(placeholder="Type a sentence", select_on_focus=False)
        self.cursor_blink = False  # so that an idle screen is never redrawn
        self._changed = changed
        self._reported: list[str] = []
        self._pause: Timer | None = None

    async def on_key(self, event: events.Key) -> None:
        # A binding runs only after its key has bubbled up to the app, by when later characters of
        # a burst are in the line. Running it here keeps the keys in order.
        if action := _ACTIONS.get(event.key):
            event.stop()
            await self.run_action(action)

    def watch_value(self) -> None:
        if self._pause:
            self._pause.stop()
        words, old = self._finished(), self._reported
        if words[: len(old)] == old or old[: len(words)] == words:
            self._report()
        else:
            self._pause = self.set_timer(_PAUSE_AFTER_EDIT, self._report)

    async def action_submit(self) -> None:
        self._end(split_words(self.value))
        self.clear()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        if len(event.text) > _LONGEST_PASTE:
            limit = f"A paste may have {_LONGEST_PASTE:,} characters. For more, use `rinc-tui run`."
            self.notify(limit, severity="warning", markup=False)
            return
        start, end = sorted(self.selection)
        # The mark keeps an empty last line, and tells whether the paste ended with a space.
        *lines, last = f"{self.value[:start]}{event.text}|".splitlines()
        last = last[:-1]
        *sentences, rest = [
            s for line in (*lines, last) for s in split_sentences(split_words(line))
        ]
        for words in sentences:
            self._end([printable(word) for word in words])
        following = self.value[end:]
        finished = last[-1:].isspace() or (not following and last[-1:] in (*".!?",))
        text = printable(" ".join(rest)) + " " * (bool(rest) and finished)
        self.value = text + following
        self.cursor_position = len(text)
        self._report()

    def _finished(self) -> list[str]:
        """All but a last word that no space follows. The mark joins that one, or stands alone."""
        return split_words(self.value + "|")[:-1]

    def _report(self) -> None:
        if (words := self._finished()) != self._reported:
            self._reported = words
            self._changed(words, False)

    def _end(self, words: Sequence[str]) -> None:
        self._reported = []
        self._changed(words, True)
