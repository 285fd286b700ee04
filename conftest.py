import os
import textwrap

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from nimbus_emu.bench.choosing import prepare
from nimbus_emu.cli.main import main
from nimbus_emu.targets.options import Choice
from nimbus_emu.targets.workshop import cache_dir

# Tests that move HOME must still find the firmware that is already built.
os.environ["NIMBUS_CACHE"] = str(cache_dir())
# Tests talk only to loopback. scripts/test downloads the embedding model beforehand.
os.environ["HF_HUB_OFFLINE"] = "1"
# Scenarios that tests fail on purpose must not annotate the workflow that runs the tests.
for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
    os.environ.pop(name, None)

collect_ignore = ["tests/runner/must-not-pass"]
pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def backends():
    return {name: prepare(Choice(name)) for name in ("model", "native")}


@pytest.fixture(scope="session", params=["model", "native"])
def target(request):
    return request.param


@pytest.fixture
def backend(backends, target):
    return backends[target]


@pytest.fixture
def cli():
    """Runs a command in this process. A traceback fails the test."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def scenario(tmp_path):
    """Writes a scenario file and returns its path."""

    def write(text, name="case.yaml"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write
