"""Rating one item with a click."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from recsys_core import Ratings
from recsys_core.ratings import Scale
from recsys_core.working.numbers import shown

from .controls import button
from .markup import Html, tag


def star_row(r: Ratings, item: int, given: float | None) -> Html:
    """Five buttons along the scale. Pressing the chosen one again takes the rating back."""
    draw = r.remember("star rows", lambda: lru_cache(500)(partial(_star_row, r.items, r.scale)))
    return draw(item, given)


def _star_row(items: Sequence[str], scale: Scale, item: int, given: float | None) -> Html:
    low, high = scale
    values = dict.fromkeys(np.linspace(1 if low < 1 and high == 5 else low, high, 5).tolist())

    def star(value: float) -> Html:
        sign = "★" if given is not None and value <= given else "☆"
        wanted, label = None if value == given else value, f"{shown(value)} of {shown(high)}"
        return button(sign, "rate_item", items[item], wanted, pressed=value == given, label=label)

    stars = tag("span.stars", map(star, values), role="group", aria_label=f"Rate {items[item]}")
    return tag("div.film", tag("bdi", items[item]), stars)
