import hashlib
import json

import pytest

from recsys_core.practice import TOPICS, mark
from recsys_core.practice.planted import plant
from tests.solver import Student

SEEDS = range(30)


@pytest.mark.parametrize("topic", TOPICS)
def test_exactly_one_step_is_wrong_and_the_rest_follow(topic):
    for problem, steps, place, _ in (plant(topic, seed) for seed in SEEDS):
        wrong = steps[place]

        class Careless(Student):
            def write(self, name, value, wrong=wrong):
                if name == wrong.name:
                    assert abs(value - wrong.value) > 0.019
                return super().write(name, wrong.value if name == wrong.name else value)

        (student := Careless()).solve(problem)
        printed = {step.name: step.value for step in steps}
        assert printed == pytest.approx({name: student.written[name] for name in printed})
        assert mark(problem, printed)[wrong.name].verdict == "wrong"


@pytest.mark.parametrize("topic", TOPICS)
def test_the_place_of_the_slip_cannot_be_learnt(topic):
    assert len({plant(topic, seed).place for seed in SEEDS}) > 1


def test_workings_keep_their_slips():
    slips = [
        [plant(t, seed).place for seed in range(9)] for t in sorted(TOPICS) if TOPICS[t].edition < 3
    ]
    assert hashlib.sha256(json.dumps(slips).encode()).hexdigest()[:12] == "fb4039f7af76"
