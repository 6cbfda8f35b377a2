"""The manual's examples run."""

import doctest
import re
import shlex
import shutil

import pytest
from click.testing import CliRunner
from conftest import ROOT, run

from quizrl import check
from quizrl.audit.checks import audit
from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.cli import main


def page(name):
    return (ROOT / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize("name", ["README.md", "docs/students.md", "docs/marking.md"])
def test_commands(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    lines = [line for block in blocks(name, "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("quizrl")]
    assert commands
    for args in commands:
        assert CliRunner().invoke(main, args).exit_code == (args[0] == "check"), args


def test_workings():
    shown = run("check", ROOT / "examples" / "working.txt", status=1).stdout
    assert blocks("README.md", "text")[0] in shown
    assert check(blocks("docs/students.md", "text")[0]).passed


def test_files(tmp_path, write):
    blueprint = write("b.yaml", blocks("docs/instructors.md", "yaml")[0])
    run("exam", blueprint, "--out", tmp_path / "exam")
    mdp = write("m.yaml", blocks("docs/bank.md", "yaml")[0])
    assert "130/53" in run("solve", "bellman.system", f"mdp={mdp}", "policy=careful").stdout


def test_python():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert attempted and not failed


def test_the_family_in_the_guide_passes_the_audit():
    names = {}
    exec(blocks("docs/architecture.md", "python")[0], names)
    family = names["Perpetuity"]
    family.id = "returns.perpetuity"
    assert list(audit(draw(family, "1"))) == []


def test_the_bank_page_lists_every_family_and_convention():
    families = list(map(catalog.load, catalog.family_ids()))
    conventions = [g.name for f in families for g in f.givens().values() if g.convention]
    for name in (*catalog.family_ids(), *conventions):
        assert f"| `{name}` |" in page("docs/bank.md")
