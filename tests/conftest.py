import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from quizrl.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def run(*args, status=0, stdin=None):
    """Run a command, which must end with this status and with no traceback."""
    result = CliRunner().invoke(main, list(map(str, args)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*args, **options):
    return json.loads(run(*args, "--json", **options).stdout)


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write
