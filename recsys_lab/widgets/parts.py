"""The part that each rating plays in a result, for any page's matrix to show."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from recsys_core import Ratings
from recsys_core.baselines import Baseline
from recsys_core.prediction import Prediction
from recsys_core.similarities import Similarity
from recsys_core.sparse.rows import Rows
from recsys_core.working.expression import Cell
from recsys_core.working.steps import Worked

from .markup import Content
from .matrix import Roles, ratings_slice, whole_matrix

Cast = tuple[Ratings, Roles, Iterable[Cell]]
InTheMatrix = Similarity | Prediction | Baseline


def roles_in(result: InTheMatrix, opened: Similarity | None = None) -> Cast:
    """The ratings, the part that each cell plays, and the cells in order of importance."""
    if isinstance(result, Baseline):
        return _baseline_roles(result)
    return _pair_roles(result) if isinstance(result, Similarity) else _cell_roles(result, opened)


def cells_used(result: Worked) -> Content:
    """The part of the matrix behind a result, to look at."""
    if not isinstance(result, InTheMatrix):
        return None
    r, roles, used = roles_in(result)
    whole = len(r.users) <= 12 and len(r.items) <= 7
    return whole_matrix(r, roles) if whole else ratings_slice(r, roles, used)


def _with_lines(roles: Roles, rows: Rows, lines: dict[int, str]) -> Roles:
    return replace(roles, users=lines) if rows.noun == "user" else replace(roles, items=lines)


def _pair_roles(found: Similarity) -> Cast:
    pairs, a, b = found.pairs, found.a, found.b
    rows, columns = pairs.rows, pairs.shared[0].columns[:50].tolist()
    shared = [rows.cell(row, column) for column in columns for row in (a, b)]
    cells = {cell[1:]: "shared" for cell in shared}
    roles = Roles(cells, legend={"shared": "shared: rated in both lists"})
    used = chain(shared[:12], sorted(found.last_step.cells), *map(rows.leading_cells, (a, b)))
    return pairs.ratings, _with_lines(roles, rows, {b: "neighbour", a: "target"}), used


def _baseline_roles(found: Baseline) -> Cast:
    r, user, item = found.ratings, found.user, found.item
    roles = Roles({(user, item): "target"}, {user: "target"}, {item: "target"})
    roles.legend = {"target": "to predict"}
    lines = *r.by_user.leading_cells(user), *r.by_item.leading_cells(item)
    return r, roles, [r.by_user.cell(user, item), *lines]


def _cell_roles(found: Prediction, opened: Similarity | None) -> Cast:
    rows, near = found.around.rows, found.around.others[found.strongest[:50]].tolist()
    target, *votes = (rows.cell(row, found.column) for row in (found.row, *near))
    shared = sorted(opened.last_step.cells) if opened else []
    parts = {"shared": shared, "neighbour": votes, "target": [target]}
    roles = Roles({cell[1:]: role for role, cells in parts.items() for cell in cells})
    roles.legend = {"target": "to predict", "neighbour": "a neighbour’s rating"}
    roles.legend |= {"shared": "shared"} if opened else {}
    lines = dict.fromkeys(near, "neighbour") | {found.row: "target"}
    used = chain([target, *shared, *votes[:6]], (c for s in found.steps for c in sorted(s.cells)))
    return found.ratings, _with_lines(roles, rows, lines), used
