"""The names of the parameters, and the settings of one run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..ratings import Ratings, Side
from ..sparse.arrays import Floats
from ..sparse.rows import Rows
from ..working.expression import Given
from ..working.sums import Index

# "x" is factors × items and "theta" is factors × users. With biases, "b" has one number for each
# item and "c" one for each user.
Parameters = Mapping[str, Floats]
SYMBOLS = {"x": "x_k^{(i)}", "theta": r"\theta_k^{(j)}", "b": "b_i", "c": "c_j"}
ANCHORS = {"x": "a_k^{(i)}", "c": "a_j"}
SUBSCRIPTS = {"x": "i,k", "theta": "j,k", "b": "i", "c": "j"}
OF_ITEMS = ("x", "b")
PARTNER = {"x": "theta", "theta": "x"}
KINDS = {"items": OF_ITEMS, "users": ("theta", "c")}
OTHER: dict[Side, Side] = {"users": "items", "items": "users"}


@dataclass(frozen=True, eq=False)
class Setup:
    """What stays the same from step to step."""

    ratings: Ratings
    reg: float
    rate: float | None  # None gives each parameter a rate of its own
    biases: bool
    mean: float
    bias_reg: float
    method: str = "descent"
    fixed: Side | None = None  # the side that keeps its starting numbers
    anchors: Parameters = field(default_factory=dict)  # what λ pulls towards, where it is not 0

    @property
    def rates_adapt(self) -> bool:
        """Whether each α is worked out again at every step, from the size of the factors."""
        return bool(self.anchors) and self.rate is None

    def side_solved(self, step: int) -> Side:
        """The side that alternating least squares solves between this step and the next."""
        return OTHER[self.fixed or ("users" if step % 2 else "items")]

    def reg_of(self, kind: str) -> Given:
        if kind in PARTNER or self.bias_reg == self.reg:
            return Given(r"\lambda", self.reg)
        return Given(r"\lambda_b", self.bias_reg)

    def owners(self, kind: str) -> Rows:
        return self.ratings.by_item if kind in OF_ITEMS else self.ratings.by_user

    def rate_of(self, kind: str, parameters: Parameters) -> Any:
        if self.fixed and kind in KINDS[self.fixed]:
            return 0.0
        if self.rate is not None:
            return self.rate
        # A gradient sums one term per rating. With one α for all, a user with 2,000 ratings
        # overshoots while a user with 20 barely moves. So divide by the number of terms.
        rows = self.owners(kind)
        counts = np.maximum(rows.counts, 1)
        if kind not in PARTNER:
            return (0.4 if self.rates_adapt else 0.8) / (counts + self.bias_reg)
        if self.fixed or self.rates_adapt:  # typed or sketched factors may be of any size
            squares = (parameters[PARTNER[kind]] ** 2).sum(axis=0).take(rows.column_of)
            steepness = rows.totals(squares) + self.reg
            return (1 if self.fixed else 0.6) / np.where(steepness > 0, steepness, 1)
        to_explain = self.ratings.by_user.values - (self.mean if self.biases else 0)
        spread = float(np.sqrt(np.mean(to_explain**2))) or 1.0
        return (1.0 if self.biases else 0.4) / (counts * spread + self.reg)

    def parameter_name(self, kind: str, index: Index) -> str:
        part = f"factor {index[0] + 1}" if len(index) == 2 else "the bias"
        return f"{part} of {self.owners(kind).name(index[-1])}"
