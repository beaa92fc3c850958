"""The controls and the tables that play a run in the browser."""

from collections.abc import Sequence

from recsys_core.factorization import OF_ITEMS
from recsys_core.working.frames import Parameter

from ..calculators.training import Training
from .markup import Content, Html, tag
from .mathml import cell_key
from .tables import Lines, button_cell, scrolling, table


def player_bar(training: Training, frame: int) -> Html:
    steps, last = training.timeline.steps, len(training.timeline.steps) - 1

    def button(text: str, move: str) -> Html:
        label = f"Step {move}"
        return tag("button", text, type="button", data_play=move, aria_label=label, title=label)

    words = tag("span.to-play", "▶ Play"), tag("span.to-pause", "❚❚ Pause")
    track = {"type": "range", "min": 0, "max": last, "value": frame}
    now = tag("b", str(steps[frame]), data_live="step")
    return tag(
        "div.player",
        tag("button.primary", words, type="button", data_play="toggle"),
        button("−1" if steps[-1] == last else "◀", "back"),
        button("+1" if steps[-1] == last else "▶", "forward"),
        tag("input", **track, data_scrub=True, aria_label="Step of the run"),
        tag("label.check", tag("input", type="checkbox", data_slow=True), "Slow"),
        tag("span.count", "Step ", now, f" of {steps[-1]}"),
    )


def _table(title: str, columns: Sequence[str], rows: Lines) -> Html:
    """The browser writes the numbers in, frame by frame."""
    return scrolling(title, table("live", ["", *columns], rows, title))


def factor_tables(training: Training, chosen: Parameter) -> Html:
    r, start = training.run.ratings, training.run.kept[0]

    def cell(row: int, kind: str, factor: int) -> Html:
        key, changes = cell_key(kind, row, factor), {"parameter": (kind, row, factor)}
        pressed = chosen == (kind, (factor, row) if kind in ("x", "theta") else (row,))
        return button_cell("", changes, pressed, f'data-cell="{key}"', f'data-live="{key}"')

    def side(title: str, kind: str, bias: str) -> Html:
        rows, labels = (training.items, r.items) if kind in OF_ITEMS else (training.users, r.users)
        columns = [(kind, k) for k in range(len(start["x"]))] + [(bias, 0)] * (bias in start)
        names = [f"k = {factor + 1}" if of == kind else "bias" for of, factor in columns]
        return _table(title, names, ([labels[i], *(cell(i, *c) for c in columns)] for i in rows))

    items = side("X: the items’ factors", "x", "b")
    return tag("div.pair", items, side("Θ: the users’ factors", "theta", "c"))


def product_tables(training: Training, chosen: tuple[int, int], hidden: bool) -> Html:
    r, users, items = training.run.ratings, training.users, training.items

    def cell(kind: str, user: int, item: int) -> Content:
        rated = cell_key("error", user, item) in training.series
        if kind == "error" and not rated:
            return None
        if hidden and (user, item) == chosen:
            return "?"
        held = not training.real and training.held.has(user, item)
        style = "held" if held else "" if rated else "filled"
        look = f'class="{kind} {style}" data-cell="{cell_key("ratings", user, item)}"'
        changes, key = {"cell": (user, item), "parameter": None}, cell_key(kind, user, item)
        return button_cell("", changes, (user, item) == chosen, look, f'data-live="{key}"')

    def matrix(title: str, kind: str) -> Html:
        if training.real:  # titles are long, so they run down the side
            rows = ([r.items[i], *(cell(kind, u, i) for u in users)] for i in items)
            return _table(title, [r.users[u] for u in users], rows)
        rows = ([r.users[u], *(cell(kind, u, i) for i in items)] for u in users)
        return _table(title, [r.items[i] for i in items], rows)

    formula = "μ + b + c + θᵀx" if training.run.setup.biases else "θᵀx"
    guesses = matrix(f"Predictions {formula} (blanks in bold)", "guess")
    return tag("div.pair", guesses, matrix("Errors", "error"))
