"""The same jobs in each library. A contender loads its data untimed, and returns the timed part."""

import numpy as np

K = 40


def ours(job, train, test, **settings):
    from recsys_core import Ratings, factorize, predict, predict_many, recommend
    from recsys_core.recommendation import list_model

    (users, items, values), (asked_users, asked_items, _) = train, test
    user_labels, item_labels = (
        [str(number) for number in range(max(known.max(), asked.max()) + 1)]
        for known, asked in ((users, asked_users), (items, asked_items))
    )
    genres = [[f"g{item % 17}", f"h{item % 5}"] for item in range(len(item_labels))]
    r = Ratings.from_indices(user_labels, item_labels, users, items, values, None, genres)
    kind, _, method = job.partition(":")
    near = {"by": method, "k": K, "min_shared": 1, **settings}
    heaviest = int(np.bincount(users).argmax())
    return {
        "knn": lambda: predict_many(r, asked_users, asked_items, **near),
        "factors": lambda: factorize(r, biases=True, **settings).predict_cells(*test[:2]),
        "als": lambda: list_model(r).predict_cells(*test[:2]),
        "first": lambda: [
            step.substitution for step in predict(r, asked_users[0], asked_items[0], **near).steps
        ],
        "top": lambda: [one.item for one in recommend(r, heaviest, method=method)],
    }[kind]


def surprise(job, train, test, model, **settings):
    import pandas as pd
    import surprise

    frame = pd.DataFrame(dict(zip("uir", train, strict=True)))
    reader = surprise.Reader(rating_scale=(train[2].min(), train[2].max()))
    data = surprise.Dataset.load_from_df(frame, reader).build_full_trainset()
    users = numbered(test[0], map(data.to_raw_uid, data.all_users()))
    items = numbered(test[1], map(data.to_raw_iid, data.all_items()))
    cells = list(zip(test[0].tolist(), test[1].tolist(), strict=True))

    def neighbours():
        options = {"user_based": job == "knn:users", **settings}
        fitted = getattr(surprise, model)(K, sim_options=options, verbose=False).fit(data)
        guesses = (fitted.predict(user, item) for user, item in cells)
        return np.array([np.nan if one.details["was_impossible"] else one.est for one in guesses])

    def factors():
        if model == "BaselineOnly":
            fitted, vectors = surprise.BaselineOnly(settings, verbose=False).fit(data), ()
        else:
            fitted = surprise.SVD(random_state=0, init_std_dev=0.01, **settings).fit(data)
            vectors = fitted.pu, fitted.qi
        return scored(users, items, data.global_mean, fitted.bu, fitted.bi, *vectors)

    return factors if job == "factors" else neighbours


def lenskit(job, train, test, model, **settings):
    import pandas as pd
    from lenskit.als import BiasedMFScorer
    from lenskit.basic import BiasModel
    from lenskit.data import ItemList, RecQuery, from_interactions_df
    from lenskit.knn import ItemKNNScorer, UserKNNScorer
    from lenskit.training import TrainingOptions

    names = ("user_id", "item_id", "rating")
    data = from_interactions_df(pd.DataFrame(dict(zip(names, train, strict=True))))
    users, items = numbered(test[0], data.users.ids()), numbered(test[1], data.items.ids())
    by_users = job == "knn:users"
    asked = [
        (own, RecQuery.create(user if by_users else data.user_row(user)), ItemList(test[1][own]))
        for user, own in pd.Series(test[0]).groupby(test[0]).indices.items()
    ]

    def neighbours():
        scorer = (UserKNNScorer if by_users else ItemKNNScorer)(max_nbrs=K, **settings)
        scorer.train(data)
        guesses = np.full(len(users), np.nan)
        for own, query, wanted in asked:
            guesses[own] = scorer(query, wanted).scores()
        return guesses

    def factors():
        if model == "BiasModel":
            bias, vectors = BiasModel.learn(data, **settings), ()
        else:
            scorer = BiasedMFScorer(**settings)
            scorer.train(data, TrainingOptions(rng=0))
            bias, vectors = scorer.bias, (scorer.user_embeddings, scorer.item_embeddings)
        return scored(users, items, bias.global_bias, bias.user_biases, bias.item_biases, *vectors)

    return factors if job == "factors" else neighbours


def cornac(job, train, test, model, **settings):
    from cornac import models
    from cornac.data import Dataset

    data = Dataset.from_uir(list(zip(*(part.tolist() for part in train), strict=True)), seed=0)
    users, items = numbered(test[0], data.uid_map), numbered(test[1], data.iid_map)
    cells = list(zip(users.tolist(), items.tolist(), strict=True))

    def neighbours():
        fitted = getattr(models, model)(k=K, verbose=False, seed=0, **settings).fit(data)
        return np.array([np.nan if -1 in cell else fitted.score(*cell) for cell in cells])

    def factors():
        fitted = getattr(models, model)(seed=0, **settings).fit(data)
        vectors = (fitted.u_factors, fitted.i_factors) if model == "MF" else ()
        return scored(users, items, fitted.global_mean, fitted.u_biases, fitted.i_biases, *vectors)

    return factors if job == "factors" else neighbours


def numbered(asked, known):
    """A library's own number for each id, or −1 for one that it has never seen."""
    number_of = {one: number for number, one in enumerate(known)}
    return np.array([number_of.get(one, -1) for one in asked.tolist()])


def scored(users, items, mean, user_biases, item_biases, user_factors=None, item_factors=None):
    """All predictions at once, which spares the rivals a Python call for each user or cell."""
    guesses = mean + user_biases[users] * (users >= 0) + item_biases[items] * (items >= 0)
    if user_factors is not None:
        products = np.einsum("ij,ij->i", user_factors[users], item_factors[items])
        guesses += products * ((users >= 0) & (items >= 0))
    return guesses


CONTENDERS = {"ours": ours, "Surprise": surprise, "LensKit": lenskit, "Cornac": cornac}
