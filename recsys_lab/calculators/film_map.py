"""Well-known films placed by their factors, with one of them chosen, and you among them."""

from typing import NamedTuple

import numpy as np

from recsys_core import Ratings
from recsys_core.factors.item_map import ItemMap, Window, item_map, window_round
from recsys_core.sparse.arrays import Floats
from recsys_core.working.numbers import counted, shown
from recsys_core.working.steps import Worked

from .. import ui
from ..charts.film_map import Scene, map_chart
from ..charts.training import short_title
from ..widgets.stars import star_row
from .newcomer import own_stars
from .selection import to_rate

TEXT = ui.text_of("film-map")
NEAREST, TRAIL, ZOOM, CLOSEST = 5, 8, 2, 30


class Found(NamedTuple):
    map: ItemMap
    scene: Scene
    whole: Window
    near: dict[int, float]  # each with its cosine, or with its appeal to you
    other: int | None  # the one of them that is worked out
    vectors: list[Floats]  # the two that are multiplied
    worked: Worked | None


def result(view: ui.View) -> Found | None:
    state, r = view.settings.film_map, view.real_data[0]
    places = view.worked_out(r, item_map, keep=1)
    if places is None:
        return None
    stars = own_stars(view, r)
    chosen = state.film is not None and state.film < len(r.items)
    film = state.film if chosen and state.film is not None else places.landmark()
    from_you = bool(stars) and not chosen
    so_far = (dict([*stars.items()][:n]) for n in range(len(stars) + 1)[-TRAIL:] if stars)
    tastes = np.array([places.taste(some) for some in so_far]).reshape(-1, places.places.shape[1])
    near = places.suited_to(stars, NEAREST) if from_you else places.nearest(film, NEAREST)
    other = state.other_film if state.other_film in near else next(iter(near), None)
    worked, vectors = None, []
    if other is not None:
        vectors = [tastes[-1] if from_you else places.places[film], places.places[other]]
        worked = places.appeal(tastes[-1], other) if from_you else places.likeness(film, other)
        film = other if from_you else film
    view.pace(worked, decimals=2)
    axes = [state.across, state.up]
    points, path = places.places[:, axes], tastes[:, axes]
    items = np.array([*dict.fromkeys([*places.known.tolist(), film, *stars])])
    whole = window_round(np.vstack([points[items], path]))
    window = Window(*state.window) if state.window else whole
    window = window if window.left < window.right and window.bottom < window.top else whole
    scene = Scene(r, points, items, window, film, [*near], stars, path, from_you)
    view.tables["data"] = [
        ("item", *(f"factor {k + 1}" for k in range(places.places.shape[1]))),
        *((r.items[item], *places.places[item].tolist()) for item in items),
    ]
    return Found(places, scene, whole, near, other, vectors, worked)


def _going_to(found: Found, item: int) -> dict[str, object]:
    """Choose a film, and bring it into view."""
    window, point = found.scene.window, found.scene.points[item]
    return {"film": item} | ({} if window == found.whole else {"window": window.zoomed(1, point)})


def zoom_buttons(found: Found) -> ui.Html:
    window, point = found.scene.window, found.scene.points[found.scene.film]
    closer = window.closer_than(found.whole)
    inward = window.zoomed(ZOOM, point if window.holds(point) else None)
    outward = window.zoomed(1 / ZOOM) if closer > 1.5 * ZOOM else None
    zoom = [
        ui.changer("+", {"window": inward}, label="Zoom in", disabled=closer > CLOSEST),
        ui.changer("−", {"window": outward}, label="Zoom out", disabled=window == found.whole),
    ]
    return ui.tag("div.zoom", zoom)


def picture(view: ui.View, found: Found) -> ui.Content:
    state, scene = view.settings.film_map, found.scene
    names = [f"Factor {factor + 1}" for factor in (state.across, state.up)]
    genre = state.genre if state.genre in genres_of(scene.ratings) else ""
    zoomed = scene.window != found.whole
    return ui.figure(view, map_chart(scene, names, genre, zoomed))


def genres_of(r: Ratings) -> list[str]:
    return r.remember("genres", lambda: sorted({name for own in r.genres or () for name in own}))


def search(view: ui.View, found: Found) -> ui.Html:
    r = found.scene.ratings

    def choice(item: int) -> ui.Html:
        return ui.changer(ui.tag("bdi", r.items[item]), _going_to(found, item))

    return ui.search_box(view, "Film", r, r.by_item, choice)


def stars(found: Found, offering: int = 5) -> ui.Content:
    r, given = found.scene.ratings, found.scene.stars
    offered = to_rate(r, 5)[:offering]
    return [star_row(r, item, given.get(item)) for item in dict.fromkeys([*offered, *given])]


def answer(view: ui.View, found: Found) -> ui.Content:
    if found.other is None or found.worked is None:
        return ui.note(TEXT["nowhere"])
    r, scene = found.scene.ratings, found.scene
    first = "θ · x of you" if scene.from_you else f"Cosine of {short_title(r.items[scene.film])}"
    what = ui.tag("bdi", f"{first} and {short_title(r.items[found.other])}")
    return ui.answer(
        view, what, found.worked.value, TEXT["appeal" if scene.from_you else "cosine"], 2
    )


def neighbours(view: ui.View, found: Found) -> ui.Content:
    r, scene = found.scene.ratings, found.scene

    def line(item: int, value: float) -> list[ui.Content]:
        name = ui.inline(r.items[item], {"other_film": item}, pressed=item == found.other)
        go = ui.changer("→", _going_to(found, item), style="plain", label=f"Go to {r.items[item]}")
        return [name, "?" if view.hidden else view.spelling.shown(value, 2), go]

    head = ["Films that suit you", "θ·x"] if scene.from_you else ["Its nearest films", "Cosine"]
    count = int(r.by_item.counts[scene.film])
    few = scene.film not in found.map.known and TEXT["few"].format(counted(count, "rating"))
    back = bool(scene.stars) and ui.inline("Show what suits you", {"film": None})
    about = [star_row(r, scene.film, scene.stars.get(scene.film)), ui.small(few, back)]
    table = ui.grid(head[0], [*head, "Go"], map(line, found.near, found.near.values()), "near")
    return [ui.tag("div.chosen-film", not scene.from_you and about), table]


def steps(view: ui.View, found: Found) -> ui.Content:
    if found.other is None:
        return None
    letters, factors = "θx" if found.scene.from_you else "ab", range(len(found.vectors[0]))
    rows = (
        [letter, *(ui.lit(shown(vector[k]), "vectors", row, k) for k in factors)]
        for row, (letter, vector) in enumerate(zip(letters, found.vectors, strict=True))
    )
    numbers = ui.grid("Their factors", ["k", *(str(k + 1) for k in factors)], rows, "dense")
    return [ui.paced_steps(view), ui.fold("Their factors", numbers)]


def ends(found: Found) -> ui.Html:
    r = found.scene.ratings

    def films(items: list[int]) -> ui.Html:
        names = (
            ui.changer(short_title(r.items[i]), {"film": i, "window": None}, style="chip")
            for i in items
        )
        return ui.tag("td", ui.tag("div.some", names))

    def line(factor: int) -> list[ui.Content]:
        low, high = (films(end.tolist()) for end in found.map.ends(factor, 4))
        return [f"Factor {factor + 1}", low, high]

    def table() -> ui.Html:
        rows = map(line, range(found.map.places.shape[1]))
        return ui.grid("The ends of each factor", ["", "Lowest", "Highest"], rows, "wordy")

    title = "What does each factor mean?"
    return ui.card(title, ui.small(TEXT["ends"]), r.remember("map ends", table))
