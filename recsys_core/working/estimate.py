"""A predicted rating, which has to end up on the rating scale."""

from collections.abc import Container

from .expression import Expr, Given, Quantity
from .steps import Worked


def within_scale(raw: Quantity, scale: tuple[float, float]) -> Quantity:
    """The last step of one prediction: clipping is a step only where it changes something."""
    if not (raw.value[0] < scale[0] or raw.value[0] > scale[1]):
        return raw
    low, high = Given(r"r_{\min}", scale[0]), Given(r"r_{\max}", scale[1])
    meaning = "The formula left the rating scale, so the nearest end of the scale is used."
    return Expr("clip", raw, low, high).named(r"\tilde{r}", "Keep it on the scale", meaning, "clip")


class Estimate(Worked):
    """One prediction. `raw` is its value before clipping."""

    def __init__(
        self,
        unclipped: Quantity,
        scale: tuple[float, float],
        reason: str = "",
        folded: Container[str] = (),
    ) -> None:
        self.unclipped, self.scale, self.raw = unclipped, scale, float(unclipped.value[0])
        super().__init__(within_scale(unclipped, scale), (0,), reason, folded)
