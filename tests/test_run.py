import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from processors.recording.reader import Recording
from processors.session import fold
from processors.sources.text import read_text
from tests.helpers import GARDEN_PATH, assert_same_numbers

TEXT = "The naïve café didn’t open.\n\n“Señor Müller” paid £5 – twice…\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "café", "It’s", "The old man the boats.\n"])
def test_text_is_read_as_people_save_it(tmp_path, text, encoding, ending):
    (tmp_path / "in.txt").write_bytes(text.replace("\n", ending).encode(encoding))
    assert read_text(tmp_path / "in.txt") == text


@given(text=st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_bytes(text.encode())
    assert read_text(path) == text


def test_a_piped_sentence_gives_what_typing_does(cli, recording, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GARDEN_PATH.encode())))
    assert cli("run", "-", "-o", tmp_path / "out.jsonl")[:2] == (0, "")
    assert_same_numbers(*(list(Recording(p).events()) for p in (tmp_path / "out.jsonl", recording)))


def test_lines_past_a_limit_are_named_and_the_rest_are_run(cli, tmp_path):
    lines = ["Dogs bark.", "", "word " * 200_000, "x" * 5000, "Cats purr."]
    (tmp_path / "in.txt").write_text("\n".join(lines))
    status, _, error = cli("run", tmp_path / "in.txt", "-o", tmp_path / "out.jsonl")
    assert status == 1
    assert "line 3 was skipped: a sentence may have at most 200 tokens" in error
    assert "line 4 was skipped: a word may have at most 500 characters" in error
    sentences = fold(Recording(tmp_path / "out.jsonl").events())
    assert [(s.number, s.text) for s in sentences] == [(1, "Dogs bark."), (4, "Cats purr.")]


def test_an_old_recording_is_not_replaced_by_nothing(cli, tmp_path):
    (tmp_path / "in.txt").write_text("x" * 5000)
    (output := tmp_path / "out.jsonl").write_text("mine")
    assert cli("run", tmp_path / "in.txt", "-o", output, "--force")[0] == 1
    assert output.read_text() == "mine"
