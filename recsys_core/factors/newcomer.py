"""Using a trained model for a user, or on a table, that it has not seen."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..factorization import Factorization, Model
from ..ratings import Ratings
from ..sparse.arrays import Floats, Ints
from .defaults import unit_of
from .setup import OF_ITEMS, Parameters


def for_user(run: Factorization, r: Ratings, user: int) -> Model:
    """The model on every item for one user of `r`, matched by label. An unknown item is NaN."""
    trained, parameters = run.ratings, dict(run.at())
    at = items = np.arange(len(r.items))
    if r.items != trained.items:
        at = np.array([trained.by_item.row_of_label.get(item, -1) for item in r.items], np.intp)
        for kind in parameters.keys() & OF_ITEMS:
            parameters[kind] = np.where(at >= 0, parameters[kind][..., at], np.nan)
    row = trained.by_user.row_of_label.get(r.users[user])
    if row is None or not trained.by_user.counts[row]:
        columns, ratings = r.by_user.rated(user)
        known = at[columns] >= 0
        own = fit_newcomer(run, at[columns[known]], ratings[known])
    else:
        own = {kind: v[..., row] for kind, v in run.at().items() if kind not in OF_ITEMS}
    for kind, values in own.items():
        parameters[kind] = np.multiply.outer(values, np.arange(len(r.users)) == user)
    return Model(replace(run.setup, ratings=r), parameters, np.full_like(items, user), items)


def fit_newcomer(run: Factorization, items: Ints, ratings: Floats) -> Parameters:
    """With X held still the cost is ridge regression in θ, so it is solved outright."""
    x, biases = run.at()["x"][:, items], run.setup.biases
    usual = np.zeros(len(x))  # what λ pulls θ towards
    # The training λ would flatten a user with only a few ratings.
    penalties = [unit_of(run.ratings, biases)] * len(x) + [1.0] * biases
    if run.setup.anchors:  # but a few hits say little of a taste for obscure items
        usual[0] = run.Theta[run.ratings.by_user.counts > 0, 0].mean()
        penalties[0], ratings = max(penalties[0], run.setup.reg), ratings - usual @ x
    if biases:  # the user's bias is one more factor, on which every item has 1
        x = np.vstack([x, np.ones(len(items))])
        ratings = ratings - run.setup.mean - run.at()["b"][items]
    fitted: Any = np.linalg.solve(x @ x.T + np.diag(penalties), x @ ratings)
    return {"theta": usual + fitted[:-1], "c": fitted[-1]} if biases else {"theta": fitted}
