"""Human speech with its transcript, and a virtual microphone to play it into."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile

LIBRIVOX = Path("/usr/share/pocketsphinx/test/data/librivox")  # Debian's pocketsphinx-testdata


def clips() -> list[tuple[Path, list[str]]]:
    lines = re.findall(r"<s> (.*) </s> \((.*)\)", (LIBRIVOX / "transcription").read_text())
    return [(LIBRIVOX / f"{name}.wav", text.split()) for text, name in lines]


def joined(path: Path, seconds: float = 0) -> list[str]:
    """Writes all the clips with nothing between them, as often as fills `seconds`."""
    audio = np.concatenate([soundfile.read(clip)[0] for clip, _ in clips()])
    times = max(int(np.ceil(seconds * 16_000 / len(audio))), 1)
    soundfile.write(path, np.tile(audio, times), 16_000)
    return [word for _, words in clips() for word in words] * times


class VirtualMicrophone:
    def __init__(self, folder: Path, server: subprocess.Popen) -> None:
        self.env = {"PULSE_SERVER": f"unix:{folder}/s", "ALSA_CONFIG_PATH": f"{folder}/alsa.conf"}
        self.unplug = server.kill

    def play(self, path: Path) -> subprocess.Popen:
        return subprocess.Popen(["paplay", "-d", "mic", path], env=os.environ | self.env)


@contextmanager
def virtual_microphone(folder: Path, rate: int = 16_000) -> Iterator[VirtualMicrophone]:
    """A PulseAudio server of its own, whose one sink can be recorded from."""
    (folder / "alsa.conf").write_text("pcm.!default { type pulse device mic.monitor }\n")
    command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1"]
    command += ["-L", f"module-native-protocol-unix socket={folder}/s auth-anonymous=1"]
    command += ["-L", f"module-null-sink sink_name=mic rate={rate} channels=1 norewinds=1"]
    env = os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            while not (folder / "s").exists() and server.poll() is None:
                time.sleep(0.05)
            yield VirtualMicrophone(folder, server)
        finally:
            server.kill()
