"""Every table is built here: names along the top and down the side, and cells between."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from .controls import as_json
from .markup import Content, Html, tag
from .mathml import cell_key

Lines = Iterable[Sequence[Content]]


def table(style: str, head: Sequence[Content], rows: Lines, title: str = "", **more: Any) -> Html:
    """Each row starts with its name. A cell that is already a `td` or a `th` stays as it is."""

    def cell(content: Content, scope: str = "") -> Content:
        if isinstance(content, Html) and content.startswith(("<td", "<th")):
            return content
        return heading(content, scope) if scope and content else tag("td", content)

    top = tag("thead", tag("tr", [cell(name, "col") for name in head]))
    body = [tag("tr", cell(name, "row"), map(cell, cells)) for name, *cells in rows]
    return tag(f"table.{style}", title and tag("caption", title), top, tag("tbody", body), **more)


def heading(name: Content, scope: str, style: str = "") -> Html:
    whole = type(name) is str and len(name) > 6 and name  # a narrow table may cut it short
    return tag(f"th.{style}", name, scope=scope, title=whole, dir="auto")


def scrolling(label: str, *content: Content, style: str = "") -> Html:
    return tag(f"div.scroll.{style}", content, tabindex=0, role="group", aria_label=label)


def grid(label: str, head: Sequence[Content], rows: Lines, style: str = "") -> Html:
    """A plain table of words and numbers."""
    return scrolling(label, table(f"grid.{style}", head, rows))


def lit(content: Content, cells: str, row: int, column: int = 0, element: str = "td") -> Html:
    """A cell that lights up with the steps that use it. `cells` is what they call its table."""
    return tag(element, content, data_cell=cell_key(cells, row, column))


def choosing(changes: Mapping[str, Any], chosen: bool) -> str:
    """The attributes of a button in a cell. There are hundreds, so this does without `tag`."""
    return (
        f'type="button" aria-pressed="{"true" if chosen else "false"}" '
        f'data-do="apply" data-args="{escape(as_json([changes]))}"'
    )


def button_cell(text: str, changes: Mapping[str, Any], chosen: bool, cell: str, inner: str) -> Html:
    """`cell` and `inner` are our own attributes."""
    button = f"<button {inner} {choosing(changes, chosen)}>{escape(text)}</button>"
    return Html(f"<td {cell}>{button}</td>")
