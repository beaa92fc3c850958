"""A matrix drawn as a sum: the mean, two offsets, and what is left over."""

from collections.abc import Callable
from math import isnan
from typing import NamedTuple

import numpy as np

from recsys_core.baselines import Baseline
from recsys_core.ratings import Scale
from recsys_core.sparse.arrays import Ints
from recsys_core.sparse.rows import Rows

from .controls import changer
from .layout import small
from .markup import Content, Html, tag
from .matrix import Picker, shade
from .tables import heading, table

MOST, OF_MANY = 6, 4


class Layer(NamedTuple):
    title: str
    by_user: bool = True  # whether it varies from user to user; if not, they share one band
    by_item: bool = True
    is_gap: bool = False


BASELINE, RATINGS = Layer("= Baseline"), Layer("= Ratings")
LAYERS = (
    Layer("Mean", by_user=False, by_item=False),
    Layer("+ User offsets", by_item=False, is_gap=True),
    Layer("+ Item offsets", by_user=False, is_gap=True),
    BASELINE,
    Layer("+ Left over", is_gap=True),
    RATINGS,
)


def layers(
    found: Baseline, spell: Callable[[float], str], reached: int, pick: Picker | None
) -> Content:
    """The layers not yet `reached` are question marks. The baselines are buttons that `pick`."""
    r = found.seen
    users = _some(r.by_user, found.user, r.by_item.rated(found.item)[0])
    items = _some(r.by_item, found.item, r.by_user.rated(found.user)[0])
    grids = dict(zip(LAYERS, found.layers(np.array(users), np.array(items)), strict=True))
    turned = max(len(r.items[item]) for item in items) > 12  # long titles run down the side
    turn = -1 if turned else 1
    down, across = [(r.by_user, users, found.user), (r.by_item, items, found.item)][::turn]

    def names(rows: Rows, places: list[int], own: int, scope: str) -> list[Html]:
        return [heading(rows.labels[at], scope, "target" * (at == own)) for at in places]

    def cell(layer: Layer, u: int, i: int) -> Content:
        if (u and not layer.by_user) or (i and not layer.by_item):
            return None
        is_known = LAYERS.index(layer) < reached or layer is RATINGS
        value = float(grids[layer][u, i]) if is_known else np.nan
        text: Content = "?" if isnan(value) else "+" * (layer.is_gap and value > 0) + spell(value)
        if pick and layer is BASELINE:
            where = f"{r.cell_name(users[u], items[i])}: {text}"
            text = changer(text, pick(users[u], items[i]), label=where)
        elsewhere = (layer.by_user and users[u] != found.user) or (
            layer.by_item and items[i] != found.item
        )
        spans = [1 if layer.by_user else len(users), 1 if layer.by_item else len(items)][::turn]
        fill, tint = _fill(value, layer.is_gap, found.scale)
        role = "" if elsewhere or layer is LAYERS[0] else "target"
        return tag(f"td.{fill}.{role}", text, rowspan=spans[0], colspan=spans[1], style=tint)

    def drawn(layer: Layer) -> Html:
        lines = (
            [name, *filter(None, (cell(layer, *(row, at)[::turn]) for at in range(len(across[1]))))]
            for row, name in enumerate(names(*down, "row"))
        )
        matrix = table("matrix.layer", ["", *names(*across, "col")], lines)
        return tag("div", tag("h3", layer.title), matrix)

    is_corner = (len(users), len(items)) != (len(r.users), len(r.items))
    says = f"A corner of {r.summary}. " * is_corner + "Blue adds, and purple takes away."
    style = ".turned" * turned + ".wide" * (len(across[1]) + turned > 5)
    return [tag(f"div.layers{style}", map(drawn, LAYERS)), small(says)]


def _some(rows: Rows, own: int, related: Ints) -> list[int]:
    """All of a few rows. Of many, the chosen one, and the busiest that bear on its cell."""
    if len(rows) <= MOST:
        return list(range(len(rows)))
    busiest = rows.most_rated_first
    ranked = own, *busiest[np.isin(busiest, related)][:OF_MANY], *busiest[:OF_MANY]
    return list(dict.fromkeys(map(int, ranked)))[:OF_MANY]


def _fill(value: float, is_gap: bool, scale: Scale) -> tuple[str, str | None]:
    """A class, and for a gap how strong its colour is."""
    low, high = scale
    if isnan(value) or (is_gap and not value):
        return "blank", None
    if not is_gap:
        return shade(min(max(value, low), high), scale), None
    tint = min(2 * abs(value) / (high - low or 1), 1)
    return "above" if value > 0 else "below", f"--tint:{tint:.2f}"
