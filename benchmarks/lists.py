"""Top-10 lists against Cornac's, all scored by `evaluate`: python -m benchmarks.lists FILE"""

import sys
from math import nan
from statistics import fmean

from cornac import models
from cornac.data import Dataset

from recsys_core import Ratings, evaluate

from .data import triples_in

SPLITS = 3
RIVALS = [("EASE", {"lamb": reg}) for reg in (10, 100, 1000)]
RIVALS += [
    ("BPR", {"k": k, "max_iter": rounds, "learning_rate": rate, "lambda_reg": 0.01})
    for k in (4, 32)
    for rounds, rate in ((100, 0.001), (100, 0.02), (400, 0.02))
]


def rival(model, settings):
    """It learns from the likes. A user who has none gets the most liked items."""

    def fit(train):
        rows = train.by_user.keeping(train.likes(train.by_user.values))
        cells = zip(rows.row_of, rows.column_of, strict=True)
        data = Dataset.from_uir([(train.users[u], train.items[i], 1.0) for u, i in cells], seed=0)
        fitted = getattr(models, model)(seed=0, verbose=False, **settings).fit(data)
        liked, last = data.csc_matrix.getnnz(axis=0), {}

        def predict(user, item):
            if user not in last:
                last.clear()
                own = fitted.score(data.uid_map[user]).ravel() if user in data.uid_map else liked
                last[user] = (own + 1e-6 * liked).tolist()  # popularity breaks ties
            return last[user][data.iid_map[item]] if item in data.iid_map else nan

        return predict

    return fit


def hindsight(r):
    """A ceiling for lists that are the same for all: it counts the likes that were held out."""

    def likes(table):
        return table.by_item.keeping(r.likes(table.by_item.values)).counts

    def fit(train):
        held_out = dict(zip(r.items, (likes(r) - likes(train)).tolist(), strict=True))
        return lambda user, item: held_out[item]

    return fit


def main():
    r = Ratings.from_triples(*triples_in(sys.argv[1]))
    methods = {name: name for name in ("popular", "users", "likes")}
    methods["popularity, with hindsight"] = hindsight(r)
    methods |= {f"Cornac {model} {settings}": rival(model, settings) for model, settings in RIVALS}
    print("| method | precision at 10 |\n|---|---|")
    for title, method in methods.items():
        precision = fmean(evaluate(r, method, seed=seed).precision for seed in range(SPLITS))
        print(f"| {title} | {precision:.4f} |", flush=True)


if __name__ == "__main__":
    main()
