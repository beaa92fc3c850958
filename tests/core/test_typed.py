import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys_core.practice.typed import read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.92", 0.92),
        ("0,92", 0.92),
        (".92", 0.92),
        ("7/3", 7 / 3),
        ("sqrt(30)", 30**0.5),
        ("−8", -8),
        ("√30", 30**0.5),
        ("2√2", 8**0.5),
        (" ≈ 35% ", 0.35),
        ("3½", 3.5),
        ("007", 7),
        ("22/(5.477×4.359)", 22 / (5.477 * 4.359)),
        ("36^(1/3)", 36 ** (1 / 3)),
        ("１．５", 1.5),
        ("22/(5.48*4.36) = 0.92", 0.92),
        ("sim ≈ 22/23.87 ≈ 0.922", 0.922),
        ("7/2 =", 3.5),
        ("0.92.", 0.92),
        ("log10(2)", 0.30103),
        ("2 log₁₀ 100", 4),
        ("ln 2", 0.6931472),
        ("4.26 stars", 4.26),
        ("= 1 Star.", 1),
    ],
)
def test_what_people_type(text, value):
    assert read_number(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "four",
        "1/0",
        "9^9^9",
        "sqrt(-1)",
        "1.2.3",
        "nan",
        "1 2",
        "__import__('os')",
        "(" * 300,
        "4 or 5",
        "4 or five",
        "4 stars or 5 stars",
        "x = 4 or x = 5",
        ">= 4",
        "2 thousand",
        "log(2)",
        "stars",
        "=",
    ],
)
def test_unreadable(text):
    with pytest.raises(ValueError, match=r"\.$"):
        read_number(text)


@given(st.text("0123456789.,+-*/^()√e% sqrtln_j'=", max_size=20) | st.text(max_size=10))
def test_any_text_gives_a_finite_number_or_a_message(text):
    try:
        outcome = math.isfinite(read_number(text).value)
    except ValueError as error:
        outcome = str(error).endswith(".")
    assert outcome
