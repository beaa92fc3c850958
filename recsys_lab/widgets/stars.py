"""Rating one item with a click."""

import numpy as np

from recsys_core import Ratings
from recsys_core.numbers import shown

from ..markup import Html, tag
from . import controls


def star_row(r: Ratings, item: int, given: float | None) -> Html:
    """Five buttons along the scale. Pressing the chosen one again takes the rating back."""
    low, high = r.scale
    values = dict.fromkeys(np.linspace(1 if low < 1 and high == 5 else low, high, 5).tolist())
    buttons = (
        controls.button(
            "★" if given is not None and value <= given else "☆",
            *("rate_item", item, None if value == given else value),
            pressed=value == given,
            label=f"{shown(value)} of {shown(high)}",
        )
        for value in values
    )
    stars = tag("span.stars", buttons, role="group", aria_label=f"Rate {r.items[item]}")
    return tag("div.film", tag("bdi", r.items[item]), stars)
