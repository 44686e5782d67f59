"""The one thread that loads the models and takes the typed line's changes in order."""

import queue
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.message import Message

from processors.choices import Choices
from processors.engine import Engine, Models
from processors.events import Event, Setup
from processors.progress import Progress
from processors.recording.recorder import Recorder
from processors.sources.typed_line import TypedLine


@dataclass
class Loading(Message):
    task: str
    done: float
    total: float | None


@dataclass
class Loaded(Message):
    setup: Setup


@dataclass
class Computed(Message):
    """These events are in the recording already, unless it has failed."""

    events: list[Event]


@dataclass
class Notice(Message):
    text: str


@dataclass
class Closed(Message):
    """A limit ended the sentence after these words of the line."""

    words: list[str]


@dataclass
class Failed(Message):
    error: Exception


def load(choices: Choices, progress: Progress) -> Models:
    from processors.models.loading import load_models  # slow, so not before the first paint

    return load_models(choices, progress)


class Worker:
    def __init__(
        self, choices: Choices, recorder: Recorder, post: Callable[[Message], object]
    ) -> None:
        self.recorder = recorder
        self._choices, self._post = choices, post
        self._lines: queue.SimpleQueue[tuple[Sequence[str], bool] | None] = queue.SimpleQueue()
        self._submitted = self._finished = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="models", daemon=True)

    @property
    def behind(self) -> bool:
        """Whether something was typed that has not reached the recording."""
        return self._finished < self._submitted

    def start(self) -> None:
        self._thread.start()

    def submit(self, words: Sequence[str], ended: bool) -> None:
        self._submitted += 1
        self._lines.put((words, ended))

    def stop(self, patience: float = 0.3) -> bool:
        """Finishes what was typed if that is quick. Says whether the thread has ended."""
        self._lines.put(None)
        if self._thread.is_alive():
            self._thread.join(patience)
        self._stopping.set()
        self.recorder.close()
        return not self._thread.is_alive()

    def _work(self) -> None:
        try:
            models = load(self._choices, self._report)
            self._post(Loaded(models.setup))
            line = TypedLine(
                Engine(models, self.recorder.keep),
                self._notice,
                lambda words: self._post(Closed(words)),
            )
            while change := self._lines.get():
                for events in line.update(*change):
                    if self._stopping.is_set():
                        return
                    self.recorder.write(models.setup, events)
                    self._post(Computed(events))
                self._finished += 1
        except Exception as error:  # raised again by the main thread
            self._post(Failed(error))

    def _report(self, task: str, done: float = 0, total: float | None = None) -> None:
        self._post(Loading(task, done, total))

    def _notice(self, text: str) -> None:
        self._post(Notice(text))
