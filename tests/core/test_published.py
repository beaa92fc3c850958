import json
from pathlib import Path

import pytest

from recsys_core import Ratings, predict, similarity

EXAMPLES = json.loads(Path(__file__).with_name("published.json").read_text())["examples"]
CHECKS = [(example, check) for example in EXAMPLES for check in example["checks"]]


@pytest.mark.parametrize(("example", "check"), CHECKS)
def test_published_value(example, check):
    r = Ratings.from_matrix(example["rows"], scale=example["scale"])
    if "similarity" in check:
        value = similarity(r, *check["similarity"], **check["options"]).value
    else:
        value = predict(r, *check["predict"], **check["options"]).raw
    assert value == pytest.approx(check["exact"], abs=1e-6)


def test_the_lectures_formula_with_pearson_leaves_the_scale(lecture):
    result = predict(lecture, "U1", "M3", measure="pearson", keep_negative=True)
    assert (round(result.raw, 2), result.value) == (-0.54, 1)
    assert result.steps[-1].name == "Keep it on the scale"
    assert predict(lecture, "U1", "M3", measure="pearson").value == 5
    centred = predict(lecture, "U1", "M3", measure="pearson", keep_negative=True, centred=True)
    assert round(centred.value, 2) == 3.14


def test_problem_3_with_its_answer_hidden(lecture):
    result = predict(lecture, "U1", "M1", by="items")
    assert [round(step.value, 4) for step in result.steps[:2]] == [0.9899, 0.6830]
    assert round(result.value, 2) == 2.18
