"""The matrix and the picture of a result, for any page to lay out. Its steps are in `working`."""

from collections.abc import Iterable, Iterator

from recsys_core import Ratings
from recsys_core.prediction import Prediction
from recsys_core.similarities import Similarity
from recsys_core.working.expression import Cell
from recsys_core.working.steps import Worked

from ..charts.figure import Chart, Trace
from ..engine.view import View
from .markup import Content, Html, tag
from .matrix import Roles, ratings_slice

_MARKS = {"x": "✕", "cross": "✚", "star": "★", "circle": "●", "square": "■", "diamond": "◆"}


def figure(view: View, chart: Chart | None) -> Content:
    """A chart, with the sentence that says what it shows."""
    if chart is None:
        return None
    zoom = 1.4 if view.settings.display.projector else 1
    margin = {side: size * zoom for side, size in chart.layout["margin"].items()}
    view.figures[chart.name] = {"data": chart.traces, "layout": chart.layout | {"margin": margin}}
    place = {"data_figure": chart.name, "data_key": chart.name}
    return tag(
        "figure.card",
        tag("h2", chart.title),
        tag("p.legend.lines", (_key(trace) for trace in chart.traces if "name" in trace)),
        tag(f"div.plot.{chart.style}", **place, role="img", aria_label=chart.sentence),
        tag("figcaption", chart.sentence),
    )


def _key(trace: Trace) -> Html:
    """Plotly's own legend takes a second pass of layout, and hides when short of room."""
    style = {"dash": "dashed", "dot": "dotted"}.get(trace["line"]["dash"], "solid")
    mark = _MARKS.get(trace.get("marker", {}).get("symbol"), "")
    look = f"border-top-style:{style};color:{trace['line']['color']}"
    return tag("span", tag("i", mark, style=look, aria_hidden="true"), trace["name"])


def roles_in(
    result: Similarity | Prediction, opened: Similarity | None = None
) -> tuple[Ratings, Roles, Iterable[Cell]]:
    """The ratings, the part that each cell plays, and the cells in order of importance."""
    return _pair_roles(result) if isinstance(result, Similarity) else _cell_roles(result, opened)


def cells_used(result: Worked) -> Content:
    """The part of the matrix behind a result, to look at."""
    return isinstance(result, Similarity | Prediction) and ratings_slice(*roles_in(result))


def _pair_roles(found: Similarity) -> tuple[Ratings, Roles, Iterable[Cell]]:
    pairs = found.pairs
    rows, a, b = pairs.rows, found.a, found.b
    columns = pairs.shared[0].columns[:50].tolist()
    shared = [rows.cell(row, column) for column in columns for row in (a, b)]
    roles = Roles(
        {cell[1:]: "shared" for cell in shared}, legend={"shared": "shared: rated in both lists"}
    )
    lines = {b: "neighbour", a: "target"}
    roles.users, roles.items = (lines, {}) if rows.noun == "user" else ({}, lines)
    used = [
        *shared[:12],
        *sorted(found.last_step.cells),
        *rows.leading_cells(a),
        *rows.leading_cells(b),
    ]
    return pairs.ratings, roles, used


def _cell_roles(
    result: Prediction, opened: Similarity | None
) -> tuple[Ratings, Roles, Iterable[Cell]]:
    rows = result.around.rows
    near = result.around.others[result.strongest[:50]].tolist()
    target = rows.cell(result.row, result.column)
    votes = [rows.cell(row, result.column) for row in near]
    shared = sorted(opened.last_step.cells) if opened else []
    roles = Roles(legend={"target": "to predict", "neighbour": "a neighbour’s rating"})
    roles.cells = {cell[1:]: "shared" for cell in shared} | {
        cell[1:]: "neighbour" for cell in votes
    }
    roles.cells[target[1:]] = "target"
    roles.legend |= {"shared": "shared"} if opened else {}
    lines = dict.fromkeys(near, "neighbour") | {result.row: "target"}
    roles.users, roles.items = (lines, {}) if rows.noun == "user" else ({}, lines)

    def used() -> Iterator[Cell]:
        yield from [target, *shared, *votes[:6]]
        for step in result.steps:
            yield from sorted(step.cells)

    return result.ratings, roles, used()
