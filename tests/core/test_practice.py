import hashlib
import json
from functools import cache

import pytest

from recsys_core.practice import TOPICS, generate
from tests import reference
from tests.solver import Student

# Saved links and progress name a problem by its topic and number, so these must never change.
DIGESTS = {
    "long_tail": "6d78437eff08",
    "cosine": "63cf508a63f6",
    "pearson": "d00c6e92477b",
    "jaccard": "f3a9355f525a",
    "euclidean": "b6ca422c1fa9",
    "manhattan": "f6c763715bad",
    "minkowski": "19bf29e8086a",
    "weighted_average": "f9afb527543c",
    "user_based": "35e176f07071",
    "item_based": "97b67ee0c0a7",
    "centred": "ae0ba999bb17",
    "tfidf": "cf46b43889ac",
    "baseline": "151c34fe6e38",
    "factor_prediction": "744471ebbb0d",
    "factor_cost": "c37419078a16",
    "gradient_step": "edee12614c1a",
    "rmse": "8d1a3780820b",
    "precision_recall": "145a1a6ff16b",
}


@cache
def problems(topic):
    return [generate(topic, seed) for seed in range(100)]


@pytest.mark.parametrize("topic", DIGESTS)
def test_problems_keep_their_numbers(topic):
    asked = [[one.text, [table.cells for table in one.tables]] for one in problems(topic)]
    assert hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:12] == DIGESTS[topic]


@pytest.mark.parametrize("topic", TOPICS)
def test_every_step_agrees_with_the_solver(topic):
    for problem in problems(topic):
        student, steps = Student(), {step.name: step.value for step in problem.steps}
        assert problem.value == pytest.approx(student.solve(problem))
        assert steps == pytest.approx({name: student.written[name] for name in steps})
        assert 2 <= len(steps) == len(problem.steps) <= 9


@pytest.mark.parametrize("topic", ["cosine", "pearson", "jaccard", "euclidean", "minkowski"])
def test_answers_agree_with_the_reference(topic):
    for problem in problems(topic):
        expected = reference.similarity(problem.tables[0].cells, 0, 1, topic, "skip", "shared", 3)
        assert problem.value == pytest.approx(expected)
