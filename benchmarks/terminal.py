"""Runs rinc-tui as a real process in an emulated terminal, for benchmarks and tests."""

import os
import re
import sys
import time
from pathlib import Path

import pexpect
import pyte


class Terminal:
    def __init__(self, *arguments: str, cwd: Path, env: dict[str, str] | None = None) -> None:
        self.screen = pyte.Screen(100, 30)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "rinc_tui", *arguments],
            cwd=cwd,
            env=os.environ | {"TERM": "xterm-256color"} | (env or {}),
            dimensions=(self.screen.lines, self.screen.columns),
        )
        self.process.delaybeforesend = None

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.close(force=True)

    @property
    def text(self) -> str:
        return "\n".join(self.screen.display)

    def send(self, keys: str) -> None:
        self.process.send(keys.encode())

    def wait_for(self, pattern: str, seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not re.search(pattern, self.text):
            if not self._read() or time.monotonic() > deadline:
                raise TimeoutError(f"{pattern!r} did not appear on:\n{self.text}")

    def wait_for_exit(self, seconds: float = 60) -> int | None:
        """The exit status, or None after a signal. The screen has all that was printed."""
        deadline = time.monotonic() + seconds
        while self._read():
            if time.monotonic() > deadline:
                raise TimeoutError(f"It is still running:\n{self.text}")
        self.process.wait()
        return self.process.exitstatus

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6

    def _read(self) -> bool:
        try:
            data = self.process.read_nonblocking(1 << 16, timeout=0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.output += data
        self._stream.feed(data)
        return True
