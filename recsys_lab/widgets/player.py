"""The controls and the tables that play a run in the browser."""

from collections.abc import Sequence

from recsys_core.factorization import OF_ITEMS
from recsys_core.working.frames import Parameter

from ..calculators.training import Training
from ..engine.view import View
from .controls import grid_cell
from .layout import scrolling
from .markup import Html, tag
from .mathml import cell_key


def player_bar(view: View, training: Training, frame: int) -> Html:
    steps = training.timeline.steps
    view.player = {"name": training.name, "series": training.packed, "frame": frame}

    def button(text: str, move: str, label: str) -> Html:
        return tag("button", text, type="button", data_play=move, aria_label=label, title=label)

    return tag(
        "div.player",
        tag(
            "button.primary",
            tag("span.to-play", "▶ Play"),
            tag("span.to-pause", "❚❚ Pause"),
            type="button",
            data_play="toggle",
        ),
        button("−1" if steps[-1] == len(steps) - 1 else "◀", "back", "Step back"),
        button("+1" if steps[-1] == len(steps) - 1 else "▶", "forward", "Step forward"),
        tag(
            "input",
            type="range",
            min=0,
            max=len(steps) - 1,
            value=frame,
            data_scrub=True,
            aria_label="Step of the run",
        ),
        tag("label.check", tag("input", type="checkbox", data_slow=True), "Slow"),
        tag(
            "span.count", "Step ", tag("b", str(steps[frame]), data_live="step"), f" of {steps[-1]}"
        ),
    )


def _live(
    key: str, changes: dict[str, object], chosen: bool, style: str = "", cell: str = ""
) -> str:
    """The browser writes the number in, frame by frame."""
    place = f'class="{style}" data-cell="{cell or key}"'
    return grid_cell("", changes, chosen, place, f'data-live="{key}"')


def _table(title: str, columns: Sequence[str], rows: Sequence[tuple[str, str]]) -> Html:
    head = tag(
        "tr", tag("td"), (tag("th", name, scope="col", title=name, dir="auto") for name in columns)
    )
    body = (
        tag("tr", tag("th", name, scope="row", title=name, dir="auto"), Html(cells))
        for name, cells in rows
    )
    return scrolling(
        title, tag("table.live", tag("caption", title), tag("thead", head), tag("tbody", body))
    )


def factor_tables(training: Training, chosen: Parameter) -> Html:
    r, start = training.run.problem.ratings, training.run.kept[0]
    factors = range(len(start["x"]))

    def table(title: str, kind: str, bias: str) -> Html:
        rows, labels = (training.items, r.items) if kind in OF_ITEMS else (training.users, r.users)
        columns = [(kind, factor) for factor in factors] + [(bias, 0)] * (bias in start)

        def cell(row: int, of: str, factor: int) -> str:
            place = (factor, row) if of == kind else (row,)
            return _live(
                cell_key(of, row, factor), {"parameter": (of, row, factor)}, chosen == (of, place)
            )

        names = [f"k = {factor + 1}" if of == kind else "bias" for of, factor in columns]
        return _table(
            title, names, [(labels[row], "".join(cell(row, *c) for c in columns)) for row in rows]
        )

    return tag(
        "div.pair",
        table("X: the items’ factors", "x", "b"),
        table("Θ: the users’ factors", "theta", "c"),
    )


def product_tables(view: View, training: Training, chosen: tuple[int, int]) -> Html:
    r, by_item = training.run.problem.ratings, training.real
    held = (
        set(zip(training.held.row_of.tolist(), training.held.column_of.tolist(), strict=True))
        if not by_item
        else set()
    )

    def cell(kind: str, user: int, item: int) -> str:
        rated = cell_key("error", user, item) in training.series
        if kind == "error" and not rated:
            return "<td></td>"
        if view.hidden and (user, item) == chosen:
            return "<td>?</td>"
        style = f"{kind} {'held' if (user, item) in held else '' if rated else 'filled'}"
        changes: dict[str, object] = {"cell": (user, item), "parameter": None}
        return _live(
            cell_key(kind, user, item),
            changes,
            (user, item) == chosen,
            style,
            cell_key("ratings", user, item),
        )

    def table(title: str, kind: str) -> Html:
        users, items = training.users, training.items
        if by_item:
            rows = [(r.items[i], "".join(cell(kind, u, i) for u in users)) for i in items]
            return _table(title, [r.users[u] for u in users], rows)
        rows = [(r.users[u], "".join(cell(kind, u, i) for i in items)) for u in users]
        return _table(title, [r.items[i] for i in items], rows)

    formula = "μ + b + c + θᵀx" if training.run.problem.biases else "θᵀx"
    guesses = table(f"Predictions {formula} (blanks in bold)", "guess")
    return tag("div.pair", guesses, table("Errors", "error"))
