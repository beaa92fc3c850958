"""A rating predicted from the mean and two offsets."""

from dataclasses import replace
from functools import partial
from math import isclose, isnan

from recsys_core.baselines import Baseline, of_damping, offsets
from recsys_core.prediction import Prediction
from recsys_core.sparse.arrays import best_first
from recsys_core.working.numbers import counted, shown

from .. import ui
from ..charts.baseline import trust_chart
from ..widgets.layers import LAYERS, layers
from ..widgets.spelling import Spelling
from .prediction import aimed_at, predicted_rating
from .selection import chosen_cell

TEXT = ui.text_of("baseline")
MOST_LISTED = 4


def result(view: ui.View) -> Baseline:
    cell, state = chosen_cell(view, view.ratings), view.settings
    found = Baseline(view.ratings, *cell, state.rules.damping, not state.prediction.see_known)
    view.pace(found, reveals=len(found.steps) - (found.raw != found.value), about=cell)
    # The picture has room for two decimals, so the steps start from two as well.
    view.spelling = Spelling(view.steps, {step.value: 2 for step in view.steps})
    view.tables["data"] = view.ratings
    return found


def matrix(view: ui.View, found: Baseline) -> ui.Content:
    _, roles, used = ui.roles_in(found)
    return ui.chosen_ratings(view, roles, used, aimed_at)


def picture(view: ui.View, found: Baseline, in_scene: bool = False) -> ui.Content:
    """On a projector, each layer is filled in by its own step."""
    reached = sum(step.quantity.role in ("global", "offset") for step in view.steps_shown)
    reached = reached if view.hidden and not in_scene else len(LAYERS)
    spell = partial(view.spelling.shown, usual=2)
    drawn = layers(found, spell, reached, None if in_scene else aimed_at)
    return ui.tag("figure.card", ui.tag("h2", "The matrix, in layers"), drawn)


def answer(view: ui.View, found: Baseline) -> ui.Content:
    def side(offset: float) -> str:
        size = view.spelling.shown(abs(offset), 2)
        return f"{size} {'above' if offset > 0 else 'below'}" if offset else "exactly at"

    user, item = side(found.user_offsets[found.user]), side(found.item_offsets[found.item])
    meaning = f"This user rates {user} the mean, and this item is rated {item} it."
    return predicted_rating(view, found, meaning, "means")


def steps(view: ui.View, found: Baseline) -> ui.Content:
    return [ui.in_force(of_damping(found.damping)), ui.paced_steps(view)]


def controls(view: ui.View, found: Baseline) -> ui.Content:
    see = "Let the means see the known rating"
    seen = not isnan(found.known) and ui.checkbox(view, "see_known", see, not found.hide_known)
    options = [seen, ui.scale_fields(view)]
    return [
        ui.row(ui.cell_pickers(view, found.ratings, (found.user, found.item), aimed_at)),
        ui.damping_slider(view),
        any(options) and ui.fold("More options", options),
    ]


def trust(view: ui.View) -> ui.Content:
    return ui.figure(view, trust_chart(*view.real_data, view.settings.rules.damping))


def best_items(view: ui.View, in_scene: bool = False) -> ui.Content:
    r, name = view.real_data
    gaps = offsets(r, r.by_item, "i", view.settings.rules.damping).value
    rows = (
        [r.items[item], f"{r.by_item.counts[item]:,}", shown(gaps[item], 2)]
        for item in best_first(gaps, 5)
    )
    listed = ui.grid("The highest offsets", ["Item", "Ratings", "Offset"], rows, "best-items")
    more = not in_scene and [ui.damping_slider(view), ui.small(TEXT["damping"])]
    return ui.card(f"The best of {name}, by offset", listed, more)


def neighbours(view: ui.View, found: Baseline) -> ui.Content:
    """The next step up: correct the baseline by what similar users have left over."""
    if view.hidden or found.reason:
        return None
    rules = view.settings.rules.conventions(centred="baseline", hide_known=found.hide_known)
    near = Prediction(found.ratings, found.user, found.item, "users", rules)
    title = "Neighbours on the leftovers"
    if near.reason:
        return ui.card(title, ui.small(near.reason))
    centres = near.centres(MOST_LISTED)

    def line(name: str, weight: float, rating: float) -> list[str]:
        usual = centres[name]
        return [name, *(shown(x, 2) for x in (weight, rating, usual, rating - usual))]

    head = ["", "Similarity", "Rating", "Baseline", "Left over"]
    listed = ui.grid("Their leftovers", head, (line(*pull[:3]) for pull in near.pulls(MOST_LISTED)))
    says = f"The leftovers of {counted(len(near.chosen), 'similar user')}, weighted by similarity, "
    says += f"move the baseline from {shown(found.raw, 2)} to {shown(near.raw, 2)}. "
    cancels = isclose(near.raw, near.again("users", replace(rules, centred=True)).raw)
    same = aimed_at(found.user, found.item) | {"see_known": not found.hide_known}
    there = view.link("user-based", **same, centred="baseline", use_neighbours=False)
    link = ui.tag("a", "See the working.", href=there)
    return ui.card(title, listed, ui.tag("p", says, link), cancels and ui.small(TEXT["cancels"]))
