"""From columns that have their roles to ratings, if those make sense."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from recsys_core import RefusalError
from recsys_core.ratings import Ratings, Scale
from recsys_core.sparse.arrays import Floats, Ints, Mask
from recsys_core.sparse.inputs import as_label
from recsys_core.working.numbers import counted

from . import Choices, Reading, UnsettledError
from .cells import MISSING_CODES, clean_name, distinct, listed, rating_in, without_question
from .columns import AS_LONG, NAMES, Column
from .grid import check_limits
from .unlike import check_empty_rows

_USUAL = [(0, 1), (1, 5), (0.5, 5), (0, 5), (1, 7), (1, 10), (0, 10), (0, 20), (0, 100)]
_USUAL += [(-top, top) for top in (1, 2, 3, 5, 10, 100)]


def ratings_in(columns: list[Column], choices: Choices, reading: Reading) -> Ratings:
    named = [c for role in ("user", "item") for c in columns if c.role == role]
    long, whole = len(named) == 2, _whole_rows(columns, choices, reading)
    rated = [c for c in columns if c.role == ("rating" if long else "keep")]
    if long and choices.implicit is None and all(c.topic == "counts" for c in rated):
        choices = choices._replace(implicit=True)
    clicks = [np.full(len(whole), "1" if long else "", object)]
    cells = np.column_stack([c.cells for c in rated] or clicks)
    rows, places = np.nonzero(filled := cells.astype(bool) & whole[:, None])
    if len(named) == 1 and len(rows):
        names, empty = pd.Series(named[0].cells, named[0].lines, object), ~filled.any(axis=1)
        whole = whole & ~(empty & (names == "").to_numpy())  # a numbered row that nobody used
        check_empty_rows(names[whole], empty[whole], choices)
    spots = pd.MultiIndex([columns[0].lines, [c.place + 1 for c in rated] or [0]], [rows, places])
    values = _numbers(pd.Series(cells[rows, places], spots, object), choices, reading)
    told = choices.user or choices.swap or any(c.topic for c in named)
    if not told and named and named[0].role == "user" and named[0].heading:
        reading.cautions.append(f'The names under "{named[0].name[:40]}" are read as users.')
    if long:
        sides = [_labels(c, rows, reading) for c in named]
    else:
        of_rows, of_columns = _names_of_matrix(columns, whole, choices, reading)
        sides = [(of_rows, np.cumsum(whole)[rows] - 1), (of_columns, places)]
    turned = choices.swap != ([c.role for c in named] == ["item"])
    (users, user_of), (items, item_of) = sides[::-1] if turned else sides
    implicit = _are_counts(values[~np.isnan(values)], len(users) * len(items), choices)
    r = Ratings.from_indices(users, items, user_of, item_of, values, choices.scale, None, implicit)
    _doubt(choices, "only one user", len(users) == 1)
    _doubt(choices, "only one item", len(items) == 1)
    if r.duplicates and not implicit:
        _doubt(choices, "most ratings replaced by later ones", r.duplicates > len(r))
        reading.cautions.append(f"{counted(r.duplicates, 'duplicate')}: the last rating counts.")
    if idle := [users[at] for at in np.flatnonzero(r.by_user.counts == 0)]:
        reading.cautions.append(f"These users have no ratings: {listed(idle)}.")
    usual = (0.0, r.scale[1]) if implicit else _usual_scale(*r.scale)
    return replace(r, stated_scale=r.stated_scale or usual)


def _names_of_matrix(
    columns: list[Column], whole: Mask, choices: Choices, reading: Reading
) -> tuple[list[str], list[str]]:
    """Those of its rows and of its columns, made up where it has none."""
    named, kept = ([c for c in columns if c.role in roles] for roles in (NAMES, ["keep"]))
    typed = named[0].cells[whole] if named else [""] * whole.sum()
    names = [clean_name(name) or f"U{n}" for n, name in enumerate(typed, 1)]
    alike = [c.name for c in columns if c.role in NAMES or (not c.role and c.repeats)]
    nameless = {"No, number the rows": [*choices.skip, *alike]}
    repeated = 1 < len(names) // 2 >= len({*names})
    _doubt(choices, "the same names on row after row", repeated, layout=AS_LONG, skip=nameless)
    if twins := [name for name, times in Counter(names).items() if times > 1]:
        reading.cautions.append(f"Rows with the same name are kept apart: {listed(twins)}.")
    if not (named or choices.keep or choices.swap) and kept and kept[0].order:
        reading.cautions.append(f'"{kept[0].name[:40]}" is read as ratings, but could be ids.')
    items = [c.heading or f"M{c.place + (columns[0] not in named)}" for c in kept]
    return distinct(names), distinct(without_question(items))


def _doubt(choices: Choices, oddity: str, found: bool, **ways: dict[str, Any]) -> None:
    if found and not choices.anyway:
        question = f"Read this way, the table has {oddity}. Are the columns’ roles right?"
        raise UnsettledError(question, anyway={"Yes, they are": True}, **ways)


def _whole_rows(columns: list[Column], choices: Choices, reading: Reading) -> Mask:
    own = [c.place for c in columns if c.heading or c.role]
    own += [c.place for c in columns if not reading.header and 2 * c.filled >= len(c.cells)]
    last, named = max(own, default=0), [c for c in columns if c.role in NAMES]
    faults, fill = [c.cells != "" for c in columns if c.place > last], {}
    if len(named) == 2:
        if choices.fill_down:
            given = np.arange(len(named[0].cells)) * (named[0].cells != "")
            named[0].cells = named[0].cells[np.maximum.accumulate(given)]
        elif named[0].filled < named[1].filled:
            fill = {"Fill blank names from above": True}
        faults += [c.cells == "" for c in named]
        holder = {c.role: c.cells for c in columns}
        if np.any(unrated := holder.get("rating") == ""):  # it may have slid into the item's place
            faults.append(unrated & ~pd.Index(holder["item"], object).duplicated(keep=False))
    broken = np.any(faults or [np.zeros(len(columns[0].cells))], axis=0)
    if broken.any():
        first, lines = columns[0].lines[broken][0], counted(broken.sum(), "broken line")
        if not choices.skip_broken:
            blank = fill and not named[0].cells[broken][0]
            fault = "a blank name" if blank else "a cell too many or too few"
            question = f"Line {first} has {fault}. The file has {lines}."
            question += "" if blank else " A name with a separator in it needs quotation marks."
            skip = {f"Skip {lines}": True}
            beyond = [c for c in columns if c.place >= last]
            noted = beyond[1:] and not (beyond[0].filled and beyond[1].numbers)  # or else a spill
            notes = [*choices.skip, *(c.name for c in beyond[1:])]
            aside = {"Ignore the notes at the side": notes} if noted else {}
            raise UnsettledError(question, first, fill_down=fill, skip=aside, skip_broken=skip)
        reading.cautions.append(f"{lines} skipped, starting with line {first}.")
    return np.asarray(~broken)


def _labels(column: Column, rows: Ints, reading: Reading) -> tuple[list[str], Ints]:
    """The different names, and which each cell has. "aB" and "Ab" can be two customers."""
    spelling_of, spellings = pd.factorize(column.cells[rows])
    name_of, names = pd.Index(map(clean_name, spellings), object).factorize()
    folded = names.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if twins := names[folded.duplicated(keep=False)].tolist():
        reading.cautions.append(f"These look alike, but are kept apart: {listed(twins)}.")
    return names.tolist(), name_of[spelling_of]


def _numbers(cells: pd.Series, choices: Choices, reading: Reading) -> Floats:
    """The numbers in these cells, once every odd one is settled. Each spelling is read once."""
    told = {as_label(text): to for text, to in choices.values.items()}
    text_of, spellings = cells.factorize()
    texts, times = spellings.str.strip(), np.bincount(text_of)
    read = [rating_in(str(told.get(text, text))) for text in texts]
    numbers = np.array([None if choices.zero_is_unrated and n == 0 else n for n in read], float)
    unread = np.array([n is None for n in read], bool)
    settled = texts.isin(told) & ~unread
    odd = settled | unread | _strays(np.where(settled, np.nan, numbers), times, choices)
    top = (choices.scale or _usual_scale(1, np.nanmax(numbers[~odd], initial=1)))[1]
    odd |= texts.str.contains(rf"(?i)\d ?(?:/|out of) ?(?!{top:g}\b)\d")  # 4/5 beside 8/10
    for at in np.flatnonzero(odd)[: len(told) + 100]:
        reading.odd[texts[at]] = times[at], *cells.index[np.argmax(text_of == at)]
    if asked := texts[odd & ~settled][:20].tolist():
        _, line, column = reading.odd[asked[0]]
        question = f'Line {line}, column {column}: "{asked[0][:40]}" is not a usual rating.'
        unrated = {"The rest are not rated": {**choices.values, **dict.fromkeys(asked)}}
        question += " Give it a number, or None for not rated."
        skewed = top > 10 or 2 * times[numbers <= 2].sum() > times.sum()
        counts = {"They are counts, such as plays": True}
        implicit = counts if skewed and (numbers[odd] > 0).all() and not choices.implicit else {}
        lines = [reading.odd[text][1] for text in asked]
        raise UnsettledError(question, *lines, values=unrated, implicit=implicit)
    if not np.nan_to_num(numbers).any():
        raise RefusalError("There are no ratings in this table.")
    return np.asarray(numbers[text_of])


def _strays(numbers: Floats, times: Ints, choices: Choices) -> Mask:
    """The numbers that are off the scale, or stand apart as codes and slips of the finger do."""
    low, high = choices.scale or (0 if choices.implicit else -np.inf, np.inf)
    if not choices.scale and not choices.implicit:
        below = np.unique(numbers[numbers < 0])  # a few whole ones are codes, unless ±2 or so
        if 0 < len(below) < 3 and not (below % 1).any():
            low = low if below[0] > -4 and abs(np.nanmax(numbers) + below[0]) < len(below) else 0
        for top in (100, 10, 5):
            above, within = {*numbers[numbers > top]}, {*abs(numbers[numbers <= top])}
            if 0 < len(above) <= min(len(within), 5):
                share, gap = times[numbers > top].sum() / times.sum(), min(above) - max(within)
                if share < 0.01 or (gap >= 3 and (share < 0.1 or above <= {9, *MISSING_CODES})):
                    high = top
    return np.logical_or(numbers < low, numbers > high)


def _are_counts(given: Floats, cells: int, choices: Choices) -> bool:
    """Counts are all ones, or whole numbers that are small but for a few."""
    check_limits(ratings=len(given))
    low, high, implicit = given.min(), given.max(), choices.implicit
    if implicit is None and not choices.scale:
        whole = low >= 0 and high > 10 and not (given % 1).any()
        whole = whole and high not in choices.values.values()  # it was called a rating
        implicit = low == high == 1 or (whole and high > 8 * np.median(given[given > 0]))
        if high > 100 and not implicit:
            question = f"The numbers go up to {high:,.0f}. Are they counts, such as plays?"
            raise UnsettledError(question, implicit={"Counts": True, "Ratings": False})
    like_blanks = low == 0 and high > 1 and (len(given) == cells or np.median(given) == 0)
    if like_blanks and not implicit and choices.zero_is_unrated is None:
        question = f"The table has {counted(np.sum(given == 0), 'zero')}. What does 0 mean?"
        raise UnsettledError(question, zero_is_unrated={"Not rated": True, "A rating": False})
    return bool(implicit)


def _usual_scale(low: float, high: float) -> Scale:
    """The smallest that holds the data: 2 to 4 was most likely given out of 5."""
    holding = (scale for scale in _USUAL if scale[0] <= low and high <= scale[1])
    low, high = next(holding, (min(low, 0), max(high, 0)))
    return float(low), float(high)
