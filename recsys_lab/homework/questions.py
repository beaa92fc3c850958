"""For each calculator, the question that its settings ask."""

from collections.abc import Callable
from functools import partial

import numpy as np

from recsys_core import RefusalError, factorize
from recsys_core.baselines import Baseline, of_damping
from recsys_core.factors.setup import OTHER
from recsys_core.long_tail import MissedShare
from recsys_core.practice import TOPICS
from recsys_core.practice.topics import Figures, Question
from recsys_core.prediction import Prediction, TypedAverage
from recsys_core.ratings import Side
from recsys_core.similarities import MEASURES, compare
from recsys_core.working.expression import Cell
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Worked

from ..engine.view import View
from ..lessons import text_of
from ..state import links
from ..state.settings import Settings
from ..state.table import ANY_NUMBER, Table, ratings_of
from ..state.visitor import Visitor

MOST_LINES = 12
TEXT = text_of("teach")


def check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MOST_LINES:
        raise RefusalError(TEXT["too_large"].format(rows=rows, columns=columns, most=MOST_LINES))


Titled = tuple[str, str, Question]  # the nearest topic, a title if not that topic's, the question


def _figures(title: str, table: Table, cells: str = "ratings") -> Figures:
    check_size(len(table.users), len(table.items))
    return Figures(title, table.users, table.items, table.rows, partial(Cell, cells))


def _ratings(table: Table) -> Figures:
    scale = f" from {shown(table.low)} to {shown(table.high)}" * (table.scale != ANY_NUMBER)
    return _figures(f"Ratings{scale}; ? is not rated" if scale else "The numbers", table)


def _within(table: Table, place: tuple[int, int] | None, axes: tuple[int, int]) -> tuple[int, int]:
    sizes = [len(table.names(axis)) for axis in axes]
    if place is None or place[0] >= sizes[0] or place[1] >= sizes[1]:
        raise RefusalError("This problem names a row or a column that its table does not have.")
    return place


def _asked_cell(state: Settings) -> tuple[tuple[int, int], Figures, bool, str]:
    """The cell, the table, whether its rating is hidden, and a remark if that is not."""
    table, hidden = state.source.table, not state.prediction.see_known
    user, item = _within(table, state.prediction.cell, (0, 1))
    seen = not hidden and table.rows[user][item] is not None
    remark = " Its true rating stays in the table, and counts like any other." * seen
    return (user, item), _ratings(table if seen else table.rated(user, item, None)), hidden, remark


def _clipping(low: float, high: float, result: Worked) -> str:
    clipped = result.quantity.role == "clip"
    return f" A result outside {shown(low)} to {shown(high)} moves to the nearer end." * clipped


def _similarity(state: Settings) -> Titled:
    table, lesson = state.source.table, state.similarity
    given, rules = _ratings(table), state.rules.conventions(measure=lesson.pair_measure)
    pair = _within(table, lesson.pair, (axis := int(lesson.between == "items"), axis))
    found = compare(ratings_of(table), lesson.between, *pair, rules)
    measure = MEASURES[lesson.pair_measure]
    what = measure.title + " similarity" * (not measure.is_distance)
    what = what.lower() if "cosine" in what.lower() else what  # the others are people's names
    text = f"Find the {what} of {' and '.join(found.names)}."
    other = f" Take each {found.pairs.columns.noun}'s mean off its ratings first."
    whole = table.takes_any_number and None not in table.cells().values()  # such as factors
    plain = whole and measure.options == ("missing",)
    convention = f"{measure.title}, over all the numbers." if plain else rules.of_similarity()
    convention += other * (lesson.pair_measure == "adjusted_cosine")
    topic = lesson.pair_measure if lesson.pair_measure in TOPICS else "cosine"
    return topic, measure.title, Question(text, convention, [given], found)


def _prediction(side: Side, state: Settings) -> Titled:
    if side == "users" and state.prediction.use_neighbours:
        return _typed_neighbours(state)
    (cell, given, hidden, remark), r = _asked_cell(state), ratings_of(state.source.table)
    found = Prediction(r, *cell, side, state.rules.conventions(hide_known=hidden))
    user, item = r.by_user.name(cell[0]), r.by_item.name(cell[1])
    text = f"Predict the rating of {user} for {item}, {side[:-1]}-based."
    convention = found.conventions.of_prediction() + _clipping(*r.scale, found)
    convention += TEXT["top_k"] * bool(state.rules.k)
    return f"{side[:-1]}_based", "", Question(text + remark, convention, [given], found)


def _typed_neighbours(state: Settings) -> Titled:
    table = state.prediction.neighbours
    keep = state.rules.keep_negative
    scale = state.source.table.scale
    found = TypedAverage(table.column(0), table.column(-1), keep, scale, names=table.users)
    negatives = "kept, and count as positive in the total weight" if keep else "left out"
    convention = f"Plain weighted average. Negative neighbours are {negatives}."
    given = _figures("Candidates", table, "typed")
    text = "Predict the rating from these neighbours."
    convention += _clipping(*scale, found)
    return "weighted_average", "", Question(text, convention, [given], found)


def _baseline(state: Settings) -> Titled:
    (cell, given, hidden, remark), r = _asked_cell(state), ratings_of(state.source.table)
    found = Baseline(r, *cell, state.rules.damping, hidden)
    text = f"Find the baseline prediction for {r.cell_name(*cell)}.{remark}"
    convention = "The mean of all ratings, μ, plus the user's offset and the item's. "
    convention += of_damping(found.damping) + _clipping(*r.scale, found)
    return "baseline", "", Question(text, convention, [given], found)


def _long_tail(state: Settings) -> Titled:
    sales = sorted(state.long_tail.sales, reverse=True)
    check_size(1, len(sales))
    found = MissedShare(np.array(sales, float), state.long_tail.shelf or 1)
    ranks = range(1, len(sales) + 1)
    given = Figures(
        "Demand by rank", ["Sales"], [*map(str, ranks)], [sales], lambda _, i: Cell("demand", i, 0)
    )
    text = f"A shelf holds ranks 1 to {found.shelf}. What share of all demand does it miss?"
    convention = "Give the share as a decimal such as 0.25."
    return "long_tail", "", Question(text, convention, [given], found)


def measures_of(state: Settings) -> dict[str, Worked]:
    """Those of Compare's small test, by name."""
    return {one.last_step.name: one for one in state.compare.small_test().results}


def _held_out(state: Settings) -> Titled:
    given, measures = _figures("Held-out ratings", state.compare.trial, "test"), measures_of(state)
    name = state.display.headline if state.display.headline in measures else next(iter(measures))
    of_list = " at " in name
    convention = TEXT["lists"].format(n=state.compare.list_length) if of_list else TEXT["errors"]
    convention += TEXT["ndcg"] * name.startswith("NDCG")
    question = Question(f"Find this measure: {name}.", convention, [given], measures[name])
    return "precision_recall" if of_list else "rmse", "Testing a method", question


def _factorization(state: Settings) -> Titled:
    table, lesson = state.source.table, state.factorization
    if isinstance(lesson.start, str) or lesson.reg is None:
        raise RefusalError("This problem does not give its factors.")
    tables, r = [_ratings(table)], ratings_of(table)
    run = factorize(r, lesson.factors, lesson.rate, lesson.reg, steps=0, start=lesson.start)
    columns = [f"Factor {k}" for k in range(1, len(run.X.T) + 1)]
    for title, names, kind, factors in (
        ("X", r.items, "x", run.X),
        ("Θ", r.users, "theta", run.Theta),
    ):
        tables.append(Figures(title, names, columns, factors.tolist(), partial(Cell, kind)))
    kind, row, factor = lesson.parameter or ("x", 0, 0)
    side: Side = "items" if kind == "x" else "users"
    words = {"reg": shown(lesson.reg), "rate": shown(lesson.rate or 0)}
    if lesson.part == "cost":
        asked, found = "cost", Worked(run.descent().cost, folded=("fit", "penalty"))
    elif lesson.part == "update":
        _within(table, (row, row), (axis := int(side == "items"), axis))
        words["name"] = run.setup.parameter_name(kind, (factor, row))
        asked, found = "descent", Worked(run.descent().update(kind), (factor, row))
        if lesson.method == "als":
            equations = run.least_squares(0, row, side)
            if len(equations.v) > 2 or np.linalg.cond(equations.matrix) >= 1e8:
                raise RefusalError(TEXT["equations"])
            asked, found, words["held"] = "als", equations.unknown(factor), OTHER[side]
    else:
        user, item = _within(table, state.prediction.cell, (0, 1))
        words["name"] = r.cell_name(user, item)
        guess = run.explain(r.users[user], r.items[item], 0).steps[0]
        asked, found = "prediction", Worked(guess.quantity, guess.index)
    topic, title, text, convention = (one.format(**words) for one in TEXT["factors"][asked])
    return topic, title, Question(text, convention, tables, found)


def _content(state: Settings) -> Titled:
    from ..calculators import content  # not at the top, as it loads Streamlit and all the widgets

    lesson, says = state.content, TEXT["content"]
    found = content.result(
        View(Visitor(links.encode(state.changed(use_genres=False))), "content-based")
    )
    if not isinstance(found, content.News) or found.working is None:
        raise RefusalError("The stories have no words.")
    names, vectors, stage = found.stories.names, found.stories.vectors.table, lesson.stage
    if stage == "match":
        pair = np.array([found.profile.weights.value, vectors[found.item]]).T
        used = np.flatnonzero(pair.any(axis=1)).tolist()
        features, columns = [found.features[at] for at in used], ["Profile", names[found.item]]
        given = Figures("Entries; all others are 0", features, columns, pair[used].tolist())
    elif stage == "profile":
        rated = found.profile.rated
        cells = [[rating, float(vectors[story, found.word])] for story, rating in rated.items()]
        columns = ["Rating", f"Entry for “{found.features[found.word]}”"]
        given = Figures("The rated stories", [names[story] for story in rated], columns, cells)
    else:
        tagged = stage == "vectors"
        cells_of = [[one.text, *[one.category, one.location] * tagged] for one in lesson.stories]
        given = Figures("Stories", names, ["Words", *["Category", "Location"] * tagged], cells_of)
    threshold = says["threshold"].format(shown(found.threshold)) if lesson.binary else says["kept"]
    rules = {"tf": says["tf"][lesson.tf], "idf": says["idf"][lesson.idf], "entry": threshold}
    convention = says["stages"][stage].format(words=says["words"], **rules)
    given = given._replace(cell=partial(Cell, "given"))
    text = says["questions"][stage].format(word=found.features[found.word], story=names[found.item])
    return "tfidf", "Content-based", Question(text, convention, [given], found.working)


QUESTIONS: dict[str, Callable[[Settings], Titled]] = {
    "long-tail": _long_tail,
    "similarity": _similarity,
    "user-based": partial(_prediction, "users"),
    "item-based": partial(_prediction, "items"),
    "content-based": _content,
    "baseline": _baseline,
    "factorization": _factorization,
    "compare": _held_out,
}
