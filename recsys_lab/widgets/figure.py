"""A chart on a page: its title, its key, its sentence, and the handles to drag."""

from recsys_core.working.numbers import shown

from ..charts.figure import Chart, Handle, Slider, Trace
from ..engine.view import View
from .controls import asking
from .markup import Content, Html, tag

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
