"""From a file to ratings, with an account of what was understood and what must be asked."""

from contextlib import suppress
from copy import copy
from dataclasses import replace

import pandas as pd

from recsys_core import Ratings
from recsys_core.working.refusal import RefusalError, check_choice

from . import Choices, File, Reading
from .cells import clean_name, distinct, is_blank
from .grid import MOST_BYTES, grids_in
from .header import check_spaced, columns_in
from .matrix import ratings_in
from .roles import assign_roles
from .unlike import check_rows

_GENRES = "Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir"
_GENRES += " Horror Musical Mystery Romance Sci-Fi Thriller War Western"  # MovieLens 100K's flags


def bytes_of(path: File) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise RefusalError(f"Cannot read {path}: {error.strerror}.") from None


def understand(data: bytes, titles: bytes | None, choices: Choices) -> Reading:
    reading, columns, grid = Reading(), [], pd.DataFrame()
    try:
        grids, packed_titles = grids_in(data, choices)
        reading.sheets = list(grids)
        reading.sheet = choices.sheet or max(grids, key=lambda name: _holds_ratings(grids[name]))
        check_choice("sheet", reading.sheet, grids)
        columns = columns_in(grid := grids[reading.sheet], choices, reading)
        assign_roles(columns, choices)
        if grid.attrs.get("spaced") and any(c.role == "keep" for c in columns):
            check_spaced(columns, choices)
        check_rows(columns, choices, reading.totals)
        ratings, titles = ratings_in(columns, choices, reading), titles or packed_titles
        reading.ratings, reading.note = titled(ratings, titles) if titles else (ratings, "")
    except RefusalError as error:
        reading.obstacle = copy(error)  # without its traceback or cause, which would hold the grid
        reading.doubted = {n: [*grid.loc[n]] for n in getattr(error, "lines", ())[:4]}
    reading.roles = {c.name: c.role.replace("joined", "user") or None for c in columns}
    return reading


def _holds_ratings(grid: pd.DataFrame) -> bool:
    with suppress(RefusalError):
        assign_roles(columns := columns_in(grid.iloc[:200, :50], Choices(), Reading()), Choices())
        items = sum(c.role == "keep" and c.top == 10 for c in columns)
        return items > 1 or any(c.role == "rating" for c in columns)
    return False


def titled(ratings: Ratings, data: bytes) -> tuple[Ratings, str]:
    """From rows of id, title and perhaps genres with | between them. Also says how many matched."""
    grid, *_ = grids_in(data, Choices(multiline=False))[0].values()
    rows = [[*map(clean_name, row), "", ""] for row in grid.to_numpy()]
    heads = [cell.lower() for cell in rows[0]]
    title = next((n for n, head in enumerate(heads) if n and head.endswith(("title", "name"))), 1)
    genre = next((n for n, head in enumerate(heads) if head in ("genre", "genres", "category")), 2)
    known = {row[0]: row for row in rows if row[title]}
    if not (found := len(known.keys() & ratings.items)):
        raise RefusalError(f'The titles file has no id such as "{ratings.items[0]}" in column 1.')

    def genres_in(row: list[str]) -> tuple[str, ...]:
        if genre == 2 and len(row) > 8 and {*row[5:8]} <= {"0", "1"}:
            return tuple(g for g, on in zip(_GENRES.split(), row[6:], strict=False) if on == "1")
        names = map(str.strip, row[genre].split("|"))
        return tuple(n for n in names if not is_blank(n) and n != "(no genres listed)")

    items = tuple(distinct([known[id][title] if id in known else id for id in ratings.items]))
    genres = tuple(genres_in(known[id]) if id in known else () for id in ratings.items)
    usable = 0 < len({name for own in genres for name in own}) <= 100
    ratings = replace(ratings, items=items, genres=genres if usable else None, _item_memory={})
    return ratings, f"Titles found for {found:,} of the {len(items):,} items."
