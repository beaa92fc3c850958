import doctest
import re
from pathlib import Path

import pytest

from recsys_core import factorize, predict, recommend, similarity, tfidf
from recsys_core.practice import generate
from recsys_lab.quiz import bank

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(
        str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted > 25
    assert outcome.failed == 0


def test_results_show_their_working_in_a_notebook(lecture):
    results = similarity(lecture, "U1", "U2"), predict(lecture, "U1", "M3"), factorize(lecture)
    for result in (*results, tfidf([[1, 0], [1, 1]]), recommend(lecture, "U1")[0]):
        assert result._repr_markdown_().count("$$") >= 4
    assert "| U1 | 3 | ? | 1 | 3 | 1 |" in generate("cosine", 1)._repr_markdown_()


def test_the_example_question_loads(tmp_path, monkeypatch):
    example = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs" / "teaching.md").read_text("utf-8"), re.S
    )
    (tmp_path / "q.toml").write_text(example[1])
    monkeypatch.setenv(bank.VARIABLE, str(tmp_path / "q.toml"))
    assert list(bank.bank()) == ["blank-or-zero"]


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    targets = re.findall(r"\]\(([^)#]+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []
