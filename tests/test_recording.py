import json
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from processors.analysis.tables import MAIN_TABLES
from processors.edits import Add, Commit, Revoke
from processors.engine import Engine
from processors.errors import RincError
from processors.recording.reader import Recording
from processors.recording.writer import Writer, new_header
from processors.session import fold
from tests.helpers import DATA, table

SAMPLE = DATA / "format-1.jsonl"


def test_replay_equals_live(models, tmp_path):
    engine, live = Engine(models), []
    edits = [Add("Dogs"), Add("don't"), Revoke(), Add("bark."), Commit(), Add("“Café\x1b")]
    with closing(Writer.start(tmp_path / "r.jsonl", new_header(models.setup))) as writer:
        for edit in edits:
            writer.write(events := engine.apply(edit))
            live += events
    recording = Recording(writer.path)
    assert list(recording.events()) == live
    assert recording.header.setup == models.setup


def test_format_1_opens_whole():
    header, *lines = map(json.loads, SAMPLE.read_text("utf-8").splitlines())
    events = list(Recording(SAMPLE).events())
    assert (header["format"], len(events)) == (1, len(lines))
    sentences = [(s.text, s.end is not None) for s in fold(events)]
    assert sentences == [("The old man won't.", True), ("Dogs bark", False)]
    assert table("words", events)[0]["surprisal"] == lines[0]["lm"]["surprisal"]
    assert table("cells", events)[0]["jsd_previous"] == lines[1]["parse"]["jsd_previous"][0]


@given(cut=st.integers(SAMPLE.read_bytes().index(b"\n") + 1, SAMPLE.stat().st_size))
def test_a_cut_costs_only_the_line_that_it_falls_in(tmp_path_factory, cut):
    path, whole, notices = tmp_path_factory.getbasetemp() / "cut.jsonl", SAMPLE.read_bytes(), []
    path.write_bytes(whole[:cut])
    events = list(Recording(path).events(notices.append))
    assert events == list(Recording(SAMPLE).events())[: whole[: cut + 1].count(b"\n") - 1]
    assert len(notices) == (b"\n" not in whole[cut - 1 : cut + 1])
    for name in MAIN_TABLES:
        table(name, events)


@given(st.data())
def test_a_changed_recording_is_read_or_refused_but_never_crashes(tmp_path_factory, data):
    lines = [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]
    node = lines
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if (
            not (node[key] and isinstance(node[key], dict | list))
            or data.draw(st.integers(0, 3)) == 0
        ):
            break
        node = node[key]
    if (value := data.draw(st.sampled_from(["drop", None, -1, 0, 99, "x", [], {}]))) == "drop":
        del node[key]
    else:
        node[key] = value
    path = tmp_path_factory.getbasetemp() / "changed.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    with suppress(RincError):
        events = list(Recording(path).events())
        sizes = {name: len(table(name, events)) for name in MAIN_TABLES}
        assert sizes["cells"] >= sizes["tokens"]


def test_a_windows_editor_does_no_harm(tmp_path):
    path = tmp_path / "r.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert list(Recording(path).events()) == list(Recording(SAMPLE).events())


def test_damage_in_the_middle_is_named_and_not_taken_for_a_cut(tmp_path):
    lines = SAMPLE.read_bytes().splitlines(keepends=True)
    (tmp_path / "r.jsonl").write_bytes(b"".join([*lines[:3], lines[3][:40] + b"\n", *lines[4:]]))
    with pytest.raises(RincError, match="damaged at line 4"):
        list(Recording(tmp_path / "r.jsonl").events())


def test_sessions_in_the_same_second_get_files_of_their_own(tmp_path):
    writers = [Writer.in_folder(tmp_path) for _ in range(3)]
    for writer in writers:
        writer.close()
    assert len(list(tmp_path.iterdir())) == 3
