"""Θ and X, along the edges of the matrix that they multiply into. The browser plays the numbers."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from recsys_core.factors.setup import OF_ITEMS
from recsys_core.working.frames import Parameter
from recsys_core.working.numbers import counted, digits_of, shown

from ..calculators.training import Training
from ..charts.training import short_title
from ..engine.view import View
from .controls import fault, text_box
from .layout import small
from .markup import Content, Html, tag
from .mathml import cell_key
from .tables import choosing, heading, scrolling

LONG_NAME = 14  # with an item's name longer than this, the items run down the side
_SYMBOLS = {"x": ("X", "items"), "theta": ("Θ", "users")}
_BIASES = {"x": "b", "theta": "c"}


def factor_names(view: View, count: int) -> list[str]:
    given = view.settings.factorization.factor_names + ("",) * count
    return [name or f"Factor {k + 1}" for k, name in enumerate(given[:count])]


class Edges:
    """`errors` puts each cell's error in place of its rating. `typing` makes the edges boxes.

    Nothing can be picked in one that is `still`.
    """

    def __init__(
        self,
        view: View,
        training: Training,
        cell: tuple[int, int],
        parameter: Parameter | None = None,
        errors: bool = False,
        typing: bool = False,
        still: bool = False,
    ) -> None:
        self.view, self.training, self.cell, self.parameter = view, training, cell, parameter
        self.errors, self.typing, self.reasons = errors, typing, list[str]()
        self.button = "<button disabled" if still else "<button"
        self.r, self.start = training.whole, training.run.kept[0]
        self.rows = {"theta": training.users, "x": training.items}
        self.labels = {"theta": self.r.users, "x": self.r.items}
        self.names = factor_names(view, len(self.start["x"]))
        long = max(len(self.r.items[item]) for item in training.items) > LONG_NAME
        self.left, self.top = ("x", "theta") if long else ("theta", "x")
        block = self.r.block(np.array(training.users), np.array(training.items)).tolist()
        self.ratings = dict(zip(training.users, block, strict=True))

    def drawn(self) -> Html:
        left, top, run = self.left, self.top, self.training.run
        names, blank = self.names + ["Bias"] * run.setup.biases, tag("td")
        formula = "μ + b + c + θᵀx" if run.setup.biases else "θᵀx"
        title = f"Predictions {formula}" if not run.failed else f"{formula} in a failed run"
        corner = tag("td.sign", self._sign(top, "→"), colspan=len(names) + 1)
        head = [tag("tr", corner, blank, (self._name(top, row, "col") for row in self.rows[top]))]
        for k, name in enumerate(names):
            label = tag(
                "th.factor-name", self._factor_name(k, name), scope="row", colspan=len(names) + 1
            )
            head.append(
                tag("tr", label, blank, (self._factor(top, row, k) for row in self.rows[top]))
            )
        short = [name if len(names) < 4 else name.removeprefix("Factor ") for name in names]
        columns = (heading(name, "col", "factor-name") for name in short)
        middle = tag("td.what", title, colspan=len(self.rows[top]))
        head.append(tag("tr.middle", tag("td.sign", self._sign(left, "↓")), columns, blank, middle))
        body = [
            tag(
                "tr",
                self._name(left, row, "row"),
                (self._factor(left, row, k) for k in range(len(names))),
                tag("td.gap"),
                (
                    self._product(*(row, other)[:: 1 if top == "x" else -1])
                    for other in self.rows[top]
                ),
            )
            for row in self.rows[left]
        ]
        look = ".typing" * self.typing + ".long.dense" * (left == "x")
        look += ".dense" * (len(names) + len(self.rows[top]) > 8 or len(head) + len(body) > 10)
        sized = {"style": f"--largest:{self.training.largest:.2g}", "data_editable": self.typing}
        table = tag(f"table.edges{look}", tag("tbody", head, body), **sized)
        whole = scrolling(title, table)
        return tag(
            "div.card.product" + ".large" * ("dense" in look),
            whole,
            tag("div", map(fault, self.reasons)),
            self._left_out(),
        )

    def _sign(self, kind: str, arrow: str) -> Content:
        held = self.view.settings.factorization.fixed == _SYMBOLS[kind][1]
        return [
            held and tag("small", "held fixed "),
            tag(f"b.{kind}", _SYMBOLS[kind][0]),
            f" {arrow}",
        ]

    def _name(self, kind: str, row: int, scope: str) -> Html:
        name = self.labels[kind][row]
        return heading(short_title(name) if self.left == kind == "x" else name, scope, kind)

    def _box(self, value: str, label: str, *asks: object) -> Html:
        box, reason = text_box(self.view, value, str(asks[0]), *asks[1:], aria_label=label)
        self.reasons.append(reason and f"{label}: {reason}")
        return box

    def _factor_name(self, k: int, name: str) -> Content:
        if self.typing and k < len(self.names):
            return self._box(name, f"Name of factor {k + 1}", "name_factor", k)
        return name

    def _factor(self, side: str, row: int, k: int) -> Html:
        kind, place = (side, (k, row)) if k < len(self.names) else (_BIASES[side], (row,))
        k, box = k if kind == side else 0, ""
        if self.typing and kind == side:
            label = f"Factor {k + 1} of {self.labels[side][row]}"
            value = digits_of(self.start[kind][place], 8)
            box = self._box(value, label, "type_factor", kind, row, k)
        key, changes = cell_key(kind, row, k), {"parameter": (kind, row, k), "part": "update"}
        used = " used" * (self.parameter is None and row == self.cell[kind in OF_ITEMS])
        button = f"{self.button} {choosing(changes, self.parameter == (kind, place))}"
        return Html(
            f'<td class="factor {side}{used}" data-cell="{key}" data-tint="{key}">{box}'
            f'{button} data-live="{key}"></button></td>'
        )

    def _product(self, user: int, item: int) -> Html:
        chosen, held = (user, item) == self.cell, self.training.held.has(user, item)
        rating = self.ratings[user][self.training.items.index(item)]
        style = "guess" + " chosen" * chosen + " held" * held + " blank" * isnan(rating)
        number = f'<b data-live="{cell_key("guess", user, item)}"></b>'
        shade = f' data-shade="{cell_key("shade", user, item)}"'
        under = (
            "not rated"
            if isnan(rating)
            else f"{'held out:' if held else 'rated'} {shown(rating, 2)}"
        )
        if chosen and self.view.hidden:
            number, shade = "<b>?</b>", ""
        elif self.errors and not isnan(rating) and not held:
            under = f'e = <span data-live="{cell_key("error", user, item)}"></span>'
        changes = {"cell": (user, item), "parameter": None, "part": "prediction"}
        return Html(
            f'<td class="{style}" data-cell="{cell_key("ratings", user, item)}"{shade}>'
            f"{self.button} {choosing(changes, chosen)}>{number} <small>{under}</small>"
            "</button></td>"
        )

    def _left_out(self) -> Content:
        def part(some: Sequence[int], labels: Sequence[str], noun: str) -> str:
            every = counted(len(labels), noun)
            return f"{len(some)} of the {every}" if len(some) < len(labels) else f"all {every}"

        users, items, r = self.training.users, self.training.items, self.r
        if len(users) * len(items) == len(r.users) * len(r.items):
            return None
        shows = f"{part(users, r.users, 'user')} and {part(items, r.items, 'item')}"
        return small(f"This shows {shows}. The run uses them all.")
