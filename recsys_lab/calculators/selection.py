"""Which cell or pair a page is about: the user's choice if it fits the data, or a good example."""

import numpy as np

from recsys_core import Ratings
from recsys_core.ratings import Side
from recsys_core.recommendation import varied_items
from recsys_core.sparse.arrays import best_first
from recsys_core.sparse.rows import Rows

from ..engine.view import View
from ..state.examples import LECTURE, LECTURE_CELLS
from ..state.table import MOST_LINES


def is_lecture(view: View) -> bool:
    """Whether the matrix is the handout's, unedited."""
    return view.editable and view.settings.source.table == LECTURE


def is_what_if(view: View) -> bool:
    """Whether the matrix is the handout's, give or take two ratings."""
    table = view.settings.source.table
    return view.editable and len(table.unlike(LECTURE)) <= 2 and table.users == LECTURE.users


def chosen_cell(view: View, r: Ratings, side: Side = "users") -> tuple[int, int]:
    from_lecture = view.editable and view.settings.source.example == "lecture" and r is view.ratings
    chosen = view.settings.prediction.cell
    for cell in (chosen, LECTURE_CELLS[side] if from_lecture else None):
        fits = cell and cell[0] < len(r.users) and cell[1] < len(r.items)
        if cell and fits and (cell is chosen or is_what_if(view) or not r.by_user.has(*cell)):
            return cell
    return r.remember("example cell", lambda: _blank_cell(r))


def _blank_cell(r: Ratings) -> tuple[int, int]:
    """The first typical user who has a gap, and the best-known item in it."""
    rows = r.by_user
    enough = min(30, rows.counts.max(), len(r.items) - 1)
    typical = max(np.median(rows.counts), enough) if len(rows) > MOST_LINES else 0
    for user in np.flatnonzero((rows.counts >= typical) & (rows.counts < len(r.items)))[:1]:
        counts = r.by_item.counts.astype(float)
        counts[rows.rated(user)[0]] = np.nan
        return int(user), int(best_first(counts, 1)[0])
    return 0, 0


def chosen_pair(view: View, rows: Rows) -> tuple[int, int]:
    pair, first = view.settings.similarity.pair, best_known(rows, 2)
    return pair if pair and max(pair) < len(rows) else (first[0], first[-1])


def best_known(rows: Rows, n: int) -> list[int]:
    """The first n of a small table, or the n most rated of a large one."""
    if len(rows) <= MOST_LINES:
        return list(range(min(n, len(rows))))
    return [int(row) for row in rows.most_rated_first[:n]]


def to_rate(r: Ratings, n: int = 12) -> list[int]:
    """The items to ask a newcomer about."""
    return r.remember(("to rate", n), lambda: varied_items(r, n))


def well_known(r: Ratings) -> int:
    """How many ratings make an item worth suggesting on its genres alone."""
    return min(20, max(len(r) // 5_000, 1))
