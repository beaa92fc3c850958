"""A step of ALS: every row of one side at once, or one row with its working."""

import numpy as np

from ..least_squares import LeastSquares
from ..ratings import Side
from ..sparse.arrays import Floats
from ..sparse.ridge import blocks_of, ridge_rows
from ..sparse.rows import Rows
from ..working.expression import Cell, Expr, Given
from ..working.sums import Index
from .setup import ANCHORS, KINDS, OTHER, SYMBOLS, Parameters, Setup


def best_biases(setup: Setup, rows: Rows, others: Floats) -> Floats:
    """With no factors, a row's best bias is the damped mean of what the other side's leave over."""
    expected = (setup.mean + others).take(rows.column_of)
    left_over = rows.totals(np.subtract(rows.values, expected, out=expected))
    left_over /= rows.counts + (setup.bias_reg or 1e-300)  # a row with no ratings has 0
    return left_over


def solve_side(setup: Setup, parameters: Parameters, side: Side) -> Parameters:
    """Half a sweep of alternating least squares: one side's best numbers, given the other's."""
    (own, own_bias), (held, held_bias) = KINDS[side], KINDS[OTHER[side]]
    r, features = setup.ratings, parameters[held]
    rows = r.sides(side)[0]
    if not len(features):
        return {**parameters, own_bias: best_biases(setup, rows, parameters[held_bias])}
    offsets = np.zeros(features.shape[1])
    penalties = [setup.reg] * len(features) + [setup.bias_reg] * setup.biases
    if setup.biases:  # a bias is one more factor, on which the other side always has 1
        features, offsets = np.vstack([features, offsets + 1]), setup.mean + parameters[held_bias]
    blocks, anchor = r.remember(("blocks", side), lambda: blocks_of(rows)), None
    if setup.anchors:
        anchor = np.zeros((len(features), len(rows)))
        anchor[:-1], anchor[-1] = (setup.anchors.get(kind, 0) for kind in KINDS[side])
    best = ridge_rows(blocks, len(rows), features, offsets, np.array(penalties), anchor)
    return {**parameters, **({own: best[:-1], own_bias: best[-1]} if setup.biases else {own: best})}


def equations_for(setup: Setup, parameters: Parameters, side: Side, row: int) -> LeastSquares:
    """What `solve_side` solves for one row, with its working."""
    (own, own_bias), (held, held_bias) = KINDS[side], KINDS[OTHER[side]]
    rows = setup.ratings.sides(side)[0]
    (columns, ratings), letter = rows.rated(row), "ji"[side == "users"]
    best = solve_side(setup, parameters, side)

    def feature(kind: str, k: int) -> Given:
        numbers = np.atleast_2d(parameters[kind])[k, columns]
        symbol = SYMBOLS[kind].replace("_k", f"_{{{k + 1}}}")
        return Given(symbol, numbers, lambda t: [Cell(kind, int(columns[t]), k)])

    targets: Expr = Given("y_{ij}", ratings, lambda t: [rows.cell(row, columns[t])])
    places: list[tuple[str, Index]] = [(own, (k, row)) for k in range(len(best[own]))]
    features = [feature(held, k) for k in range(len(places))]
    if setup.biases:
        targets = targets - Given(r"\mu", setup.mean) - feature(held_bias, 0)
        places, features = [*places, (own_bias, (row,))], [*features, Given("1", ratings**0)]
    symbols = [SYMBOLS[kind].replace("_k", f"_{{{at[0] + 1}}}") for kind, at in places]
    return LeastSquares(
        features,
        targets,
        [setup.reg_of(kind) for kind, _ in places],
        [Given(s, best[kind][at]) for s, (kind, at) in zip(symbols, places, strict=True)],
        [(s, setup.parameter_name(*place)) for s, place in zip(symbols, places, strict=True)],
        f"{letter}:r(i,j)=1",
        {
            k: Given(ANCHORS[kind], setup.anchors[kind][at])
            for k, (kind, at) in enumerate(places)
            if kind in setup.anchors
        },
    )
