"""From a file to ratings, with an account of what was understood and what must be asked."""

import re
import warnings
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from recsys_core import Ratings, RefusalError
from recsys_core.ratings import Scale

from .cells import listed
from .choices import Choices, Reading
from .grid import Grid, check_size, grids_in, unpacked
from .layout import find_layout, says
from .matrix import MOST_RATINGS, TOO_MANY, ratings_in
from .titles import titled


def read_ratings(
    path: str | PathLike[str],
    titles: str | PathLike[str] | None = None,
    scale: Scale | None = None,
    **choices: Any,
) -> Ratings:
    """Read a ratings file, and a file of titles if given. `Choices` lists the other options.

    Where the Data page would ask, a ValueError names the option that settles it.
    """
    for name in choices.keys() - Choices._fields:
        options = ", ".join(("titles", *Choices._fields))
        raise RefusalError(f'There is no option "{name}". Options: {options}.')
    for name in ("swap", "zero_is_unrated", "implicit", "multiline", "skip_broken", "anyway"):
        if choices.get(name) not in (None, True, False):
            raise RefusalError(f"{name} must be True or False.")
    if choices.get("layout") not in (None, "long", "wide"):
        raise RefusalError('layout must be "long" or "wide".')
    names = None if titles is None else _bytes_of(titles)
    reading = understand(_bytes_of(path), names, Choices(scale, **choices))
    if reading.ratings is None:
        raise reading.obstacle or RefusalError
    for caution in reading.cautions:
        warnings.warn(caution, stacklevel=2)
    return reading.ratings


def _bytes_of(path: str | PathLike[str]) -> bytes:
    try:
        check_size(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise RefusalError(f"Cannot read {path}: {error.strerror}.") from None


def understand(data: bytes, titles: bytes | None, choices: Choices) -> Reading:
    reading = Reading()
    try:
        data, packed_titles = unpacked(data)
        spare = data.count(b"\n") - MOST_RATINGS - 1000  # a quick no, unless those are blank
        if spare > 0 and spare > len(re.findall(rb"\n[,;\t\r]*(?=\n)", data)):
            raise RefusalError(TOO_MANY)
        grid = _sheet(grids_in(data, choices), choices, reading)
        reading.opening = dict(zip(grid.lines[:12].tolist(), grid.text(12), strict=True))
        layout = find_layout(grid, choices)
        reading.header, reading.top = layout.header, layout.header or int(layout.body.lines[0])
        table = grid.rows(slice(grid.lines.searchsorted(reading.top), None))
        reading.opening |= zip(table.lines[:9].tolist(), table.text(9), strict=True)
        names = [column.name for column in layout.columns[: layout.width]]
        reading.roles = dict(zip(names, layout.roles, strict=False))
        if layout.doubt:
            raise layout.doubt
        ratings = ratings_in(layout, choices, reading)
        if titles := titles or packed_titles:
            ratings, found = titled(ratings, titles)
            reading.notes.append(found)
        if skipped := [c.name for c in layout.having("skip") if c.heading or not c.empty]:
            reading.notes.append(f"Skipped: {listed(skipped)}.")
        reading.cautions += [f"Line {line} is a total, and is skipped." for line in layout.totals]
        reading.cautions += filter(None, [grid.remark])
        reading.ratings = ratings
    except RefusalError as error:
        reading.obstacle = type(error)(*error.args)  # its traceback would hold on to the grid
    return reading


def _sheet(grids: dict[str, Grid], choices: Choices, reading: Reading) -> Grid:
    def promise(name: str) -> int:
        with suppress(RefusalError):
            layout = find_layout(grids[name].rows(slice(200)), Choices())
            small = sum(column.small for column in layout.having("keep")) > 1
            fits = bool(layout.having("rating")) or (small and not layout.doubt)
            return 1 + 2 * fits + says(".*(rating|answer|response|score).*", name)
        return 0

    reading.sheets = list(grids)
    if choices.sheet is not None and choices.sheet not in grids:
        raise RefusalError(f"There is no sheet {choices.sheet!r}. There are: {listed([*grids])}.")
    reading.sheet = choices.sheet or (
        max(grids, key=promise) if len(grids) > 1 else next(iter(grids))
    )
    return grids[reading.sheet]
