"""What the cells that hold ratings say: their numbers, their kind and their scale."""

import re
from typing import Any

import numpy as np

from recsys_core import RefusalError
from recsys_core.ratings import Scale
from recsys_core.sparse.arrays import Floats, Ints
from recsys_core.sparse.inputs import as_label
from recsys_core.working.numbers import counted

from .cells import listed, rating_in
from .choices import Answers, Choices, Odd, Reading, UnsettledError
from .grid import Grid

_USUAL = [(0, 1), (1, 5), (0.5, 5), (0, 5), (1, 7), (1, 10), (0, 10), (0, 20), (0, 100)]
_USUAL += [(-top, top) for top in (1, 2, 3, 5, 10, 100)]


def usual_scale(low: float, high: float) -> Scale:
    """The smallest that holds the data: 2 to 4 was most likely given out of 5."""
    holding = (scale for scale in _USUAL if scale[0] <= low and high <= scale[1])
    low, high = next(holding, (min(low, 0), max(high, 0)))
    return float(low), float(high)


def numbers_in(body: Grid, rows: Ints, places: Ints, choices: Choices, reading: Reading) -> Floats:
    """The numbers in these cells, once every odd one is settled. Each spelling is read once."""
    codes, firsts, code_of, times = np.unique(
        body.codes[rows, places], return_index=True, return_inverse=True, return_counts=True
    )
    texts = [text.strip() for text in body.spellings[codes]]
    read = [rating_in(text) for text in texts]
    told = {as_label(key).strip().replace("−", "-"): to for key, to in choices.values.items()}
    if any(to is not None and rating_in(str(to)) is None for to in told.values()):
        raise RefusalError("Each of the values must become a number, or None for not rated.")
    keys = [t if t in told or n is None else as_label(n) for t, n in zip(texts, read, strict=True)]
    numbers: Floats = np.array([told.get(k, n) for k, n in zip(keys, read, strict=True)], float)
    is_told = np.array([key in told for key in keys], bool)
    odd = is_told | np.array([n is None for n in read], bool)
    if any(re.search(r"(/|of) ?5", text) for text in texts):  # then 8/10 is not an 8
        odd |= [bool(re.search(r"(/|of) ?10", text)) for text in texts]
    if choices.scale or choices.implicit:
        low, high = choices.scale or (0, np.inf)
        odd |= ((numbers < low) | (numbers > high)) & ~(
            (numbers == 0) & bool(choices.zero_is_unrated)
        )
    elif (plain := ~odd & ~np.isnan(numbers)).any():
        different, which = np.unique(numbers[plain], return_inverse=True)
        odd |= np.isin(numbers, _strays(different, np.bincount(which, times[plain])))
    rest = numbers[~odd & ~np.isnan(numbers)].tolist() or [1, min(max(odd.sum(), 5), 10)]
    reading.scale = choices.scale or usual_scale(min(rest), max(rest))
    for at in sorted(np.flatnonzero(odd), key=firsts.__getitem__)[: len(told) + 200]:
        where = f"Line {body.lines[rows[firsts[at]]]}, column {places[firsts[at]] + 1}"
        reading.odd.append(Odd(texts[at], int(times[at]), where, read[at], bool(is_told[at])))
    if (odd & ~is_told).any():
        raise _question([one for one in reading.odd if not one.settled] or reading.odd, choices)
    values: Floats = numbers[code_of]
    return values


def _question(odd: list[Odd], choices: Choices) -> UnsettledError:
    problem = "is not a rating" if odd[0].number is None else "is unlike the other ratings"
    others = f" See also: {listed([one.text for one in odd[1:]])}." * (len(odd) > 1)
    unrated = {**choices.values, **{one.text: None for one in odd[:20]}}
    answers: Answers = {"The rest are not rated": {"values": unrated}}
    if not choices.scale and all((one.number or 0) > 0 for one in odd):
        answers["All the numbers are counts"] = {"implicit": True}
    found = f'{odd[0].where}: "{odd[0].text[:40]}" {problem}.{others}'
    return UnsettledError(f"{found} Give it a number, or None for not rated.", answers)


def _strays(numbers: Floats, times: Any) -> Floats:
    """Of these different numbers, the few that stand apart, as codes and slips of the finger do."""
    negative = numbers[numbers < 0]
    lone: Floats = negative[(len(negative) == 1) & (numbers[-1] > 1) & (negative != -numbers[-1])]
    for top in (5, 10, 100):
        above, within = numbers[numbers > top], numbers[numbers <= top]
        if 0 < len(above) <= min(len(within), 5):
            share = times[numbers > top].sum() / times.sum()
            is_code = np.isin(above, (9, 98, 99, 999, 9999)).all()
            if share < 0.01 or (above[0] >= within[-1] + 3 and (share < 0.1 or is_code)):
                return np.append(lone, above)
    return lone


def settled_kind(values: Floats, no_blanks: bool, choices: Choices, reading: Reading) -> bool:
    """Whether they are counts: all ones, or whole numbers that are small but for a few."""
    given, implicit = values[~np.isnan(values)], choices.implicit
    low, high = given.min(), given.max()
    if implicit is None and not choices.scale:
        whole = low >= 0 and high > 10 and not (given % 1).any()
        implicit = low == high == 1 or (whole and high > 8 * np.median(given[given > 0]))
        if high > 100 and not implicit:
            raise UnsettledError(
                f"The numbers go up to {high:,.0f}. Are they counts, such as plays?",
                {"Counts": {"implicit": True}, "Ratings": {"implicit": False}},
            )
    reading.zeros = zeros = 0 if implicit else int((given == 0).sum())
    like_blanks = zeros and low == 0 and high > 1 and (no_blanks or 2 * zeros > len(given))
    if like_blanks and choices.zero_is_unrated is None:
        raise UnsettledError(
            f"The table has {counted(zeros, 'zero')}. What does 0 mean?",
            {"Not rated": {"zero_is_unrated": True}, "A rating": {"zero_is_unrated": False}},
        )
    return bool(implicit)
