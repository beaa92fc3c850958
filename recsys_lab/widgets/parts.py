"""The matrix and the picture of a result, for any page to lay out. Its steps are in `working`."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from recsys_core import Ratings
from recsys_core.baselines import Baseline
from recsys_core.prediction import Prediction
from recsys_core.similarities import Similarity
from recsys_core.sparse.rows import Rows
from recsys_core.working.expression import Cell
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Worked

from ..charts.figure import Chart, Handle, Slider, Trace
from ..engine.view import View
from .controls import asking
from .markup import Content, Html, tag
from .matrix import Roles, ratings_slice, whole_matrix

Cast = tuple[Ratings, Roles, Iterable[Cell]]
InTheMatrix = Similarity | Prediction | Baseline
_MARKS = {  # Plotly's symbols as SVG paths; a font's own signs do not sit on the line
    "circle": "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "square": "M-4-4h8v8h-8z",
    "diamond": "M0-6 6 0 0 6-6 0z",
    "triangle-up": "M0-5 6 4H-6z",
    "star": "M0-7 2-2H7L3 1 4 6 0 3-4 6-3 1-7-2H-2z",
    "cross": "M-2-6h4v4h4v4H2v4h-4V2h-4v-4h4z",
    "x": "M0-3 3-6 6-3 3 0 6 3 3 6 0 3-3 6-6 3-3 0-6-3-3-6z",
}
_DASHES = {"dash": "6 3", "dot": "2 3"}


def figure(view: View, chart: Chart | None) -> Content:
    """A chart, with the sentence that says what it shows."""
    if chart is None:
        return None
    view.figures[chart.name] = {"data": chart.traces, "layout": chart.layout}
    handles = [_handle(one) for one in chart.handles]
    keys = (_key(trace) for trace in chart.traces if "name" in trace)
    place = {"data_figure": chart.name, "data_key": chart.name}
    return tag(
        "figure.card",
        tag("div.top", tag("h2", chart.title), tag("p.legend.traces", keys)),
        tag(f"div.plot.{chart.style}", **place, role="img", aria_label=chart.sentence),
        tag("figcaption", chart.sentence),
        handles and tag("div.handles", handles, tag("p.small", "Drag")),
    )


def _handle(handle: Handle) -> Html:
    def slider(side: str, at: float, how: Slider) -> Html:
        track = {"min": how.span[0], "max": how.span[1], "step": how.step, "value": at}
        names = {"role": "slider", "aria_label": how.label, "aria_valuetext": shown(at)}
        return tag("input", type="range", data_axis=side, **track, **names, **asking(*how.asks))

    ways = ("x", handle.x, handle.across), ("y", handle.y, handle.up)
    sliders = [slider(side, at, how) for side, at, how in ways if how]
    key = str([how.asks for _, _, how in ways if how])
    return tag(f"div.handle.{handle.role}", sliders, data_x=handle.x, data_y=handle.y, data_key=key)


def _key(trace: Trace) -> Html:
    """Plotly's own legend takes a second pass of layout, and hides when short of room."""
    marker, line = trace.get("marker", {}), trace.get("line")
    stroke = line and tag("path.line", d="M-15 0h30", stroke_dasharray=_DASHES.get(line["dash"]))
    mark = tag("path", d=_MARKS.get(marker.get("symbol"), ""))
    box, colour = "-15 -7 30 14" if line else "-7 -7 14 14", (line or marker)["color"]
    key = tag("svg", stroke, mark, viewBox=box, style=f"color:{colour}", aria_hidden="true")
    return tag("span", key, trace["name"])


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
