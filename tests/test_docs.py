"""The examples in the README and docs/ run as they are written."""

import re
import shlex

import pytest

import fidam_core as fidam
from fidam_core import baselines, methods
from fidam_core.languages.notation import read_language
from fidam_core.paths import APP

PAGES = {page.name: page for page in [APP / "README.md", *(APP / "docs").glob("*.md")]}


def blocks(name, language):
    return re.findall(
        rf"```{language}\n(.*?)```", PAGES[name].read_text(encoding="utf-8"), re.DOTALL
    )


@pytest.mark.parametrize("name", ["README.md", "reference.md"])
def test_python_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert blocks(name, "python")
    for code in blocks(name, "python"):
        exec(code, {})


def test_command_examples(tmp_path, monkeypatch, fidam_command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sentences.txt").write_text("It is not a bad film.\nThe plot is dull.\n")
    for line in blocks("reference.md", "bash")[0].splitlines():
        code, out, errors = fidam_command(*shlex.split(line)[1:])
        assert code == 0 and out, errors


def test_the_grammar_example():
    assert read_language(blocks("app.md", "text")[0]).example("the dog sees cat").links == ((1, 2),)


def test_a_method_and_a_baseline_each_take_one_file_and_one_row(
    tmp_path, monkeypatch, fidam_command
):
    tables = [(methods, methods.METHODS), (baselines, baselines.BASELINES)]
    added = zip(
        tables, blocks("architecture.md", "python"), blocks("architecture.md", "text"), strict=True
    )
    for (package, table), code, row in added:
        ((name, entry),) = eval(f"{{{row}}}", vars(package)).items()
        (tmp_path / f"{name.replace('-', '_')}.py").write_text(code)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        monkeypatch.setitem(table, name, entry)
    found = fidam.explain("([])", "dyck-lstm", "pair-alone", "first-token")
    assert found.matrix[1, 2] == pytest.approx(
        -fidam.predict(["((((", "([]("], "dyck-lstm") @ [1, -1], abs=1e-4
    )
    assert (
        "Pair alone"
        in fidam_command("explain", "()", "--model", "dyck-lstm", "--method", "pair-alone")[1]
    )


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target in re.findall(r"\]\((?!http)([^)#]+)", PAGES[name].read_text(encoding="utf-8")):
        assert (PAGES[name].parent / target).exists(), target
