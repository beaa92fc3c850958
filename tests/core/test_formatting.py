import math

import pytest

from recsys_core.working.numbers import about, counted, percent, shown


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (22.0, 4, "= 22"),
        (0.25, 4, "= 0.25"),
        (0.1 + 0.2, 4, "= 0.3"),
        (2 / 3, 4, "≈ 0.6667"),
        (-2 / 3, 2, "≈ −0.67"),
        (2.675, 2, "≈ 2.68"),
        (-2.5, 0, "≈ −3"),
        (99.99999, 4, "≈ 100"),
        (-0.3, 0, "≈ 0"),
        (0.0123456, 4, "≈ 0.0123"),
        (0.00123456, 4, "≈ 0.00123"),
        (0.0000123456, 4, "≈ 0.0000123"),
        (0.00000123456, 4, "≈ 1.2346e−6"),
        (999_999_999, 4, "= 999999999"),
        (123_456_789.5, 4, "= 123456789.5"),
        (1e9, 4, "= 1e9"),
        (-2.5e12, 4, "= −2.5e12"),
        (math.nan, 4, "is undefined"),
        (math.inf, 4, "is undefined"),
    ],
)
def test_a_number_with_its_sign(value, decimals, text):
    assert about(value, decimals) == text


def test_four_decimals_for_a_number_and_one_for_a_share():
    assert (shown(1 / 3), about(1 / 3), percent(2 / 3)) == ("0.3333", "≈ 0.3333", "66.7%")
    assert shown(math.nan) == percent(math.nan) == "undefined"


def test_counting():
    assert [counted(n, "user") for n in (0, 1, 1200)] == ["0 users", "1 user", "1,200 users"]
