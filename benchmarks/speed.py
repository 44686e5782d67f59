"""Speed as ratios to the two baselines, interleaved in one run, and the live screen's memory."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean, median

from benchmarks import corpora
from benchmarks.baselines import baseline
from benchmarks.terminal import Terminal
from processors.batch import Text, run_texts
from processors.choices import Choices
from processors.edits import Add, Commit
from processors.engine import Engine, Models
from processors.limits import MAX_TOKENS
from processors.models.loading import load_models
from processors.recording.writer import Writer

_SETTLE = 0.3  # seconds for the last runtime's threads to stop spinning


def _timed(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def _type(models: Models, text: str, writer: Writer) -> list[tuple[int, float]]:
    """Each word's step number, and its seconds from the edit to the recording."""
    time.sleep(_SETTLE)
    engine, steps, times = Engine(models), 0, []
    for word in text.split():
        start = time.perf_counter()
        events = engine.apply(Add(word))
        writer.write(events)
        steps += len(events) - 1
        times.append((steps, time.perf_counter() - start))
    writer.write(engine.apply(Commit()))
    return times


def _report(what: str, seconds: dict[str, float]) -> None:
    ours = seconds["ours"]
    others = [f"{n} {1000 * s:.0f} ms ({s / ours:.1f}x)" for n, s in seconds.items() if n != "ours"]
    print(f"{what}: {1000 * ours:.1f} ms;", ", ".join(others), flush=True)


def live(
    systems: dict[str, Models], usual: Sequence[str], long: Sequence[str], out: Writer
) -> None:
    def measure(texts: Sequence[str]) -> dict[str, list[tuple[int, float]]]:
        times = {name: [] for name in systems}
        for text in texts:
            for name, models in systems.items():
                times[name] += _type(models, text, out)
        return times

    measure(usual[:1])  # warms all three up
    _report("live word, mean", {n: mean(s for _, s in t) for n, t in measure(usual).items()})
    times = measure(long)
    for length in (5, 15, 40):
        near = {n: median(s for at, s in t if abs(at - length) <= 2) for n, t in times.items()}
        _report(f"live word at {length} tokens, median", near)


def files(systems: dict[str, Models], texts: Sequence[str], out: Writer) -> None:
    def batched() -> None:
        models = systems["ours"]
        for events in run_texts(Engine(models), (Text.of(1, text, models) for text in texts)):
            out.write(events)

    seconds = {"ours": _timed(batched)}
    for name in ("plain", "careful"):
        seconds[name] = sum(_timed(_type, systems[name], text, out) - _SETTLE for text in texts)
    words = sum(len(text.split()) for text in texts)
    _report(f"file of {len(texts)} sentences, a word", {n: s / words for n, s in seconds.items()})


def launch(folder: Path) -> None:
    def ours() -> float:
        start = time.perf_counter()
        with Terminal(cwd=folder) as terminal:
            terminal.wait_for("Type a sentence")
            terminal.send("Dogs ")
            terminal.wait_for(r"1 Dogs")
            return time.perf_counter() - start

    def plain() -> float:
        start, command = time.perf_counter(), [sys.executable, "-m", "benchmarks.baselines", "Dogs"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as script:
            assert script.stdout.readline().startswith(b"row")
            return time.perf_counter() - start

    fast, slow = zip(*((ours(), plain()) for _ in range(5)), strict=True)
    _report("launch to the first row, median", {"ours": median(fast), "plain": median(slow)})


def memory(folder: Path, texts: Sequence[str]) -> None:
    with Terminal(cwd=folder) as terminal:
        terminal.wait_for("● recording")
        terminal.send("".join(f"{text}\r" for text in texts) + "Done ")
        terminal.wait_for(r"›1 Done")
        print(f"peak memory after {len(texts)} sentences: {terminal.peak_megabytes():.0f} MB")
        words = [word for text in texts for word in text.split() if word.isalpha()]
        terminal.send(" ".join(words[: MAX_TOKENS - 1]) + "\rEnded ")
        terminal.wait_for(r"›1 Ended", 600)
        print(f"and after one of {MAX_TOKENS} tokens: {terminal.peak_megabytes():.0f} MB")


def main() -> None:
    jobs = ["live", "files", "launch", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=jobs, default=jobs)
    parser.add_argument("--sentences", type=int, default=100, help="in the file")
    arguments = parser.parse_args()
    texts = corpora.ewt_texts(arguments.data, "test")
    Random(0).shuffle(texts)
    usual = [text for text in texts if 8 <= len(text.split()) <= 20]
    long = [text for text in texts if 40 <= len(text.split()) <= 45]
    systems = {"ours": load_models(Choices())} | {n: baseline(n) for n in ("plain", "careful")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with closing(Writer(folder / "out.jsonl", "x")) as out:
            if "live" in arguments.only:
                live(systems, usual[:20], long[:5], out)
            if "files" in arguments.only:
                files(systems, usual[-arguments.sentences :], out)
        if "launch" in arguments.only:
            launch(folder)
        if "memory" in arguments.only:
            memory(folder, usual[:30])


if __name__ == "__main__":
    main()
