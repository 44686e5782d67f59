"""An audio file as a corpus. It is the one input that takes a model to read."""

from pathlib import Path

from processors.choices import Choices
from processors.progress import Progress
from processors.sources.corpus import Corpus
from processors.speech.options import AUDIO_SUFFIXES, Speech


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES


def read_audio(path: Path, speech: Speech, choices: Choices, progress: Progress) -> Corpus:
    from processors.models.recognisers import load_recogniser
    from processors.speech.audio_file import AudioFile
    from processors.speech.transcribing import transcribe

    file = AudioFile(path)
    return transcribe(
        file, *load_recogniser(speech, choices, False, progress), speech.pause, progress
    )
