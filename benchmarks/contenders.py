"""The same jobs in each library. A contender loads its data untimed, and returns the timed part."""

import numpy as np

K = 40


def ours(job, train, test):
    from recsys_core import Ratings, factorize, predict, predict_many, recommend

    (users, items, values), (asked_users, asked_items, _) = train, test
    user_labels, item_labels = (
        [str(number) for number in range(max(known.max(), asked.max()) + 1)]
        for known, asked in ((users, asked_users), (items, asked_items))
    )
    genres = [[f"g{item % 17}", f"h{item % 5}"] for item in range(len(item_labels))]
    r = Ratings.from_indices(user_labels, item_labels, users, items, values, (0.5, 5), genres)
    kind, _, method = job.partition(":")
    return {
        "knn": lambda: predict_many(r, asked_users, asked_items, by=method, k=K, min_shared=1),
        "factors": lambda: factorize(r, biases=True).predict_many(asked_users, asked_items),
        "first": lambda: [
            step.substitution
            for step in predict(r, asked_users[0], asked_items[0], by=method, k=K).steps
        ],
        "top": lambda: [one.item for one in recommend(r, heaviest(users), method=method)],
    }[kind]


def surprise(job, train, test):
    import pandas as pd
    from surprise import SVD, Dataset, KNNBasic, Reader

    frame = pd.DataFrame(dict(zip("uir", train, strict=True)))
    data = Dataset.load_from_df(frame, Reader(rating_scale=(0.5, 5))).build_full_trainset()
    kind, _, method = job.partition(":")
    cells = list(zip(test[0].tolist(), test[1].tolist(), strict=True))[
        : 1 if kind == "first" else None
    ]

    def run():
        options = {"name": "cosine", "user_based": method == "users"}
        model = (
            SVD(random_state=0)
            if kind == "factors"
            else KNNBasic(K, sim_options=options, verbose=False)
        )
        model.fit(data)
        guesses = (model.predict(user, item) for user, item in cells)
        return np.array([np.nan if one.details["was_impossible"] else one.est for one in guesses])

    return None if kind == "top" else run


def lenskit(job, train, test):
    import lenskit
    import pandas as pd
    from lenskit.als import BiasedMFScorer
    from lenskit.basic import PopScorer
    from lenskit.data import ItemList, from_interactions_df
    from lenskit.knn import ItemKNNScorer, UserKNNScorer

    names = ("user_id", "item_id", "rating")
    data = from_interactions_df(pd.DataFrame(dict(zip(names, train, strict=True))))
    kind, _, method = job.partition(":")
    scorer = {
        "users": lambda: UserKNNScorer(max_nbrs=K),
        "items": lambda: ItemKNNScorer(max_nbrs=K),
        "popular": PopScorer,
        "factorization": BiasedMFScorer,
        "": BiasedMFScorer,
    }.get(method)
    if kind == "first" or scorer is None:
        return None
    places = pd.Series(test[0]).groupby(test[0]).indices
    asked = {user: ItemList(item_ids=test[1][own]) for user, own in places.items()}

    def predictions():
        pipeline = lenskit.pipeline.predict_pipeline(scorer(), fallback=False)
        pipeline.train(data)
        guesses = np.full(len(test[0]), np.nan)
        for user, own in places.items():
            guesses[own] = lenskit.predict(pipeline, user, asked[user]).scores()
        return guesses

    def top_ten():
        pipeline = lenskit.topn_pipeline(scorer(), n=10)
        pipeline.train(data)
        return lenskit.recommend(pipeline, heaviest(train[0]), n=10)

    return top_ten if kind == "top" else predictions


def cornac(job, train, test):
    from cornac.data import Dataset
    from cornac.models import MF, ItemKNN, UserKNN

    data = Dataset.from_uir(list(zip(*(part.tolist() for part in train), strict=True)))
    kind, _, method = job.partition(":")
    cells = [
        (data.uid_map.get(user), data.iid_map.get(item))
        for user, item in zip(test[0].tolist(), test[1].tolist(), strict=True)
    ]

    def run():
        neighbours = UserKNN if method == "users" else ItemKNN
        model = MF(verbose=False) if kind == "factors" else neighbours(k=K, verbose=False)
        model.fit(data)
        return np.array([np.nan if None in cell else model.score(*cell) for cell in cells])

    return run if kind in ("knn", "factors") else None


def heaviest(users):
    return int(np.bincount(users).argmax())


CONTENDERS = {"ours": ours, "Surprise": surprise, "LensKit": lenskit, "Cornac": cornac}
