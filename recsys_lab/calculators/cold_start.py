"""The lecture's new user, who has rated one item."""

from recsys_core.prediction import Prediction
from recsys_core.similarities import Conventions, compare
from recsys_core.working.numbers import shown

from .. import ui
from ..charts.prediction import guesses_chart
from ..state.table import ratings_of

TEXT = ui.text_of("cold-start")
LENIENT = Conventions(min_shared=1)


def blanks(view: ui.View) -> list[int]:
    last = view.settings.cold_start.with_u5.rows[-1]
    return [item for item, rating in enumerate(last) if rating is None]


def result(view: ui.View) -> Prediction:
    """Item-based, as user-based has nobody to ask yet."""
    state, unrated = view.settings.cold_start, blanks(view)
    view.tables["data"] = r = ratings_of(state.with_u5)
    item = state.blank_item if state.blank_item in unrated else [*unrated, 0][0]
    found = Prediction(r, len(r.users) - 1, item, "items", LENIENT)
    view.pace(found, about=item, decimals=2)
    return found


def has_one_rating(found: Prediction) -> bool:
    return bool(found.seen.by_user.counts[found.user] == 1)


def _cell(found: Prediction) -> str:
    return found.ratings.cell_name(found.user, found.item)


def matrix(view: ui.View, found: Prediction) -> ui.Content:
    cell = {(found.user, found.item): "target"}
    roles = ui.Roles(cell, {found.user: "target"}, legend={"target": "to predict"})
    return ui.editor(view, "with_u5", roles, pick=lambda _, item: {"blank_item": item})


def picture(view: ui.View, found: Prediction) -> ui.Content:
    """The item-based prediction for every blank."""
    r, new, items = found.ratings, found.user, [] if view.hidden else blanks(view)
    guesses = {item: Prediction(r, new, item, "items", LENIENT).value for item in items}
    return ui.figure(view, guesses_chart(r, new, guesses, "with_u5"))


def more_pictures(view: ui.View, found: Prediction) -> ui.Content:
    """Why user-based does no better."""
    by_users = Prediction(found.ratings, found.user, found.item, "users", Conventions())

    def line(other: int) -> list[str]:
        pair = [Conventions("cosine"), Conventions("pearson")]
        cosine, pearson = (compare(found.seen, "users", found.user, other, one) for one in pair)
        return [cosine.names[1], str(cosine.shared), shown(cosine.value), shown(pearson.value)]

    head, lines = ["With", "Shared", "Cosine", "Pearson"], map(line, range(min(found.user, 8)))
    table = ui.grid("Similarities of the new user", head, lines)
    outcome = f"Now there are neighbours, and the prediction is {shown(by_users.value, 2)}."
    why = has_one_rating(found) and ui.small(TEXT["one_shared"])
    body = [table, ui.tag("p", by_users.reason or outcome), why]
    return view.spoiler(ui.card(f"User-based: {_cell(found)}", body))


def answer(view: ui.View, found: Prediction) -> ui.Content:
    meaning = found.reason or TEXT["one_rating" if has_one_rating(found) else "more_ratings"]
    return ui.answer(view, f"Item-based: {_cell(found)}", found.value, meaning, 2)


def steps(view: ui.View, found: Prediction) -> ui.Content:
    return [ui.in_force(LENIENT.of_prediction()), ui.paced_steps(view)]
