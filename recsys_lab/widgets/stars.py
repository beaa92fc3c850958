"""Rating one item with a click."""

from functools import lru_cache

import numpy as np

from recsys_core import Ratings
from recsys_core.ratings import Scale
from recsys_core.working.numbers import shown

from .controls import button
from .markup import Html, tag


def star_row(r: Ratings, item: int, given: float | None) -> Html:
    """For one of these ratings' items. A page has dozens, so they are kept."""
    draw = r.remember("star rows", lambda: lru_cache(500)(stars))
    return draw(r.items[item], given, r.scale)


def stars(item: str, given: float | None, scale: Scale = (1, 5)) -> Html:
    """Five buttons along the scale. Pressing the chosen one again takes the rating back."""
    low, high = scale
    values = dict.fromkeys(np.linspace(1 if low < 1 and high == 5 else low, high, 5).tolist())

    def star(value: float) -> Html:
        sign = "★" if given is not None and value <= given else "☆"
        wanted, label = None if value == given else value, f"{shown(value)} of {shown(high)}"
        return button(sign, "rate_item", item, wanted, pressed=value == given, label=label)

    buttons = tag("span.stars", map(star, values), role="group", aria_label=f"Rate {item}")
    return tag("div.film", tag("bdi", item), buttons)
