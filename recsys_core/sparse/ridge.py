"""One small ridge regression for every row, solved in batches of rows of like length."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, rectangles
from .rows import Rows


class Block(NamedTuple):
    rows: Ints
    columns: Ints  # rows × length, padded with −1
    values: Floats


def blocks_of(rows: Rows) -> list[Block]:
    """The rows that have ratings, laid out as a few full rectangles."""
    columns = np.append(rows.column_of, -1)
    return [
        Block(chosen, columns.take(at), rows.values.take(at))
        for chosen, at in rectangles(rows.counts)
    ]


def ridge_rows(
    blocks: list[Block],
    count: int,
    features: Floats,
    offsets: Floats,
    penalties: Floats,
    anchor: Floats | None,
) -> Floats:
    """For each of `count` rows, the w with the least Σ (w·f + offset − rating)² + Σ λ w².

    `features` is unknowns × columns, and the answer unknowns × rows. Each unknown has its own λ.
    λ pulls them towards `anchor`, if there is one, and not towards 0.
    """
    # In these units every λ is 1. A λ of 0 becomes a tiny one, which picks the smallest best w.
    units = np.sqrt(np.maximum(penalties, 1e-9 * np.max(features**2, initial=1e-200)))
    table = np.zeros((features.shape[1] + 1, len(units)))  # padding picks the last row, of zeros
    np.divide(features.T, units, out=table[:-1])
    solved = np.zeros((count, len(units)))
    if anchor is not None:
        np.multiply(anchor.T, units, out=solved)
    for rows, columns, values in blocks:
        f, y = table.take(columns, axis=0), (values - offsets.take(columns))[..., None]
        if anchor is not None:  # solve for the way from there
            y -= f @ solved[rows, :, None]
        if f.shape[1] < f.shape[2]:  # fewer ratings than unknowns: the same w from a smaller system
            solved[rows] += (f.mT @ _solve(f @ f.mT, y))[..., 0]
        else:
            solved[rows] += _solve(f.mT @ f, f.mT @ y)[..., 0]
    in_ratings: Floats = (solved / units).T
    return in_ratings


def weighted_sums(blocks: list[Block], count: int, table: Floats) -> Floats:
    """The ratings, with blanks as 0, times a table of columns × factors."""
    sums = np.zeros((count, table.shape[1]))
    for rows, columns, values in blocks:
        sums[rows] = ((values * (columns >= 0))[:, None] @ table.take(columns, axis=0))[:, 0]
    return sums


def _solve(squares: Floats, right: Floats) -> Floats:
    squares += np.eye(size := squares.shape[1])
    return right / squares if size == 1 else np.linalg.solve(squares, right).astype(float)
