"""What users stored must open in every later release. Never remake saved-v1.json."""

import json
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys_core.practice import generate
from recsys_lab.quiz import bank, progress
from recsys_lab.state import links
from recsys_lab.state.settings import DEFAULT
from recsys_lab.state.table import Table
from tests import reference
from tests.lab.browsing import Tab

SAVED = json.loads(Path(__file__).with_name("saved-v1.json").read_text("utf-8"))
TOKEN = SAVED["links"][1]["address"].partition("?s=")[2]


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def packed(text):
    return "1." + urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


@pytest.mark.parametrize("saved", SAVED["links"])
def test_saved_links_open(saved):
    assert saved["answer"] in Tab("").go(saved["address"]).text(".answer h2")


def test_what_a_link_leaves_out_still_means_the_same():
    spelled_out = links.decode(packed(json.dumps(SAVED["defaults"])))
    assert spelled_out == (DEFAULT.changed(threshold=0.6), ())
    assert "reaches 0.6." in Tab("content-based").text(".in-force")


def test_a_version_1_link_keeps_its_stars_its_answer_and_its_matrices_set_aside():
    aside = {"users": ["Ana"], "items": ["Up", "Heat"], "rows": [[5, 2]]}
    saved = {"kept": [aside], "edited": True, "my_ratings": [[0, 4]], "newcomer": True}
    question = bank.question_set("lecture")[1]
    saved |= {"tab": "concepts", "question": question.id, "choice": 2}
    tab = Tab("").go(f"./quiz?s={packed(json.dumps(saved))}")
    assert f"{question.choices[2].text} (your answer)" in tab.text()
    assert tab.settings.cold_start.stars == (("Toy Story (1995)", 4),)
    assert tab.back_to("user-based").press("Go back to it").settings.source.table.rows == ((5, 2),)


@pytest.mark.parametrize("topic", SAVED["problems"])
def test_a_topic_and_a_seed_still_give_the_same_problem(topic):
    assert as_json([table.cells for table in generate(topic, 7).tables]) == SAVED["problems"][topic]


def test_saved_progress_opens():
    attempts = progress.imported(json.dumps(SAVED["progress"]))
    assert progress.mastery(attempts) == {"cosine": (1, 0.75), "concepts:long-tail": (1, 1)}


@given(
    reference.matrices(),
    st.lists(st.text(min_size=1, max_size=20), min_size=6, max_size=6, unique=True),
)
def test_any_matrix_survives_a_link(rows, names):
    table = Table(
        tuple(names[: len(rows)]), tuple(names[: len(rows[0])]), tuple(map(tuple, rows)), 0, 5
    )
    assert links.decode(links.encode(DEFAULT.changed(table=table))).settings.source.table == table


def test_a_link_cut_anywhere_is_refused():
    for end in range(1, len(TOKEN)):
        with pytest.raises(ValueError, match="cut off"):
            links.decode(TOKEN[:end])


@pytest.mark.parametrize(
    ("token", "message"),
    [
        (TOKEN[:20] + TOKEN[20:].swapcase(), "has been changed"),
        (packed('{"steps": 1000000}'), "has been changed"),
        (packed('{"table": {"users": ["a"], "items": ["x"], "rows": [[9]]}}'), "has been changed"),
        (packed('{"own_answer": "' + " " * 5_000_000 + '"}'), "has been changed"),
        ("1." + "A" * 9000, "too long"),
        ("3" + TOKEN[1:], "newer RecSys Lab"),
        ("1.é", "has been changed"),
    ],
    ids=range(7),
)
def test_a_bad_link_gets_a_message_and_the_default_lesson(token, message):
    tab = Tab("").go(f"./user-based?s={token}")
    assert message in tab.text(".notices")
    assert "4.26" in tab.text(".answer")
