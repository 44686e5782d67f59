import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from processors.choices import Choices
from processors.models.loading import load_models
from processors.recording.writer import Writer
from rinc_tui.cli import main
from tests.helpers import GARDEN_PATH, save_tiny_bert, typed
from tests.local_hub import LocalHub

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--require-data", action="store_true", help="fail, not skip, without data")


@pytest.fixture(scope="session")
def data(request):
    folder = Path(os.environ.get("RINC_DATA_DIR", "no such folder"))
    if not folder.is_dir():
        give_up = pytest.fail if request.config.getoption("--require-data") else pytest.skip
        give_up("needs EWT and SAP: set RINC_DATA_DIR as docs/development.md says")
    return folder


@pytest.fixture(scope="session")
def models():
    return load_models(Choices())


@pytest.fixture(scope="session")
def recording(models, tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "garden-path.jsonl"
    with closing(Writer(path, models.setup)) as writer:
        writer.write(typed(models, GARDEN_PATH))
    return path


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    return save_tiny_bert(tmp_path_factory.mktemp("tiny-bert"))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RINC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. Returns its status, output and messages."""

    def call(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def hub(tiny_bert):
    server = LocalHub(tiny_bert)
    yield server
    server.stop()
