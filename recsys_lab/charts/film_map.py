"""The film map. A dot's `customdata` is the item that a click on it picks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from recsys_core import Ratings
from recsys_core.factors.item_map import Window
from recsys_core.sparse.arrays import Floats, Ints

from . import figure as draw
from .figure import INK, MUTED, PAPER, SAYS, TARGET, Chart, Trace, axis, label
from .training import short_title

# A film takes the first of these that it has. Each has a shape as well as a colour.
GENRES = {
    "Children": "triangle-up",
    "Horror": "x",
    "Action": "diamond",
    "Comedy": "circle",
    "Drama": "square",
}
LABEL_GRID = 6, 7, 16  # across and up: one name in each square, unless it has more dots than this


class Scene(NamedTuple):
    ratings: Ratings
    points: Floats  # of every item
    items: Ints  # those on the map, the best known first
    window: Window
    film: int
    near: Sequence[int]  # the film's neighbours, or what suits you
    stars: Mapping[int, float]
    path: Floats  # where you were after each of your latest ratings
    from_you: bool  # whether `near` is what suits you


def genre_groups(r: Ratings, items: Ints, only: str) -> dict[str, list[int]]:
    """The items of each genre, or of `only` one, and then all the others."""
    groups: dict[str, list[int]] = {name: [] for name in [*([only] if only else GENRES), "Other"]}
    for item in items.tolist():
        own = r.genres[item] if r.genres else ()
        groups[next((name for name in groups if name in own), "Other")].append(item)
    return {name: group for name, group in groups.items() if group}


def _xy(points: Floats) -> tuple[Floats, Floats]:
    x, y = points.reshape(-1, 2).T
    return x, y


def map_chart(scene: Scene, names: Sequence[str], genre: str, zoomed: bool) -> Chart:
    r, points, window = scene.ratings, scene.points, scene.window
    traces: list[Trace] = []
    for name, items in genre_groups(r, scene.items, genre).items():
        shade = [*GENRES].index(name) + 1 if name in GENRES else 1
        colour = MUTED if name == "Other" and r.genres else f"var(--genre{shade})"
        symbol, titles = GENRES.get(name, "circle"), [label(r.items[item]) for item in items]
        size = 4 if colour == MUTED else 8.5 if symbol == "triangle-up" else 6.5
        dots = draw.dots(*_xy(points[items]), colour, size, symbol, hovertext=titles)
        # Names may cover faint dots.
        dots["marker"]["opacity"] = 0.35 if colour == MUTED else 0.5
        traces.append(dots | {"customdata": items, "cliponaxis": zoomed})
        traces[-1] |= {"name": name} if r.genres else {}
    centre = scene.path[-1] if scene.from_you else points[scene.film]
    spokes = np.array([[centre, points[item], (np.nan, np.nan)] for item in scene.near])
    traces.append(draw.line(*_xy(spokes), INK, 0.8, opacity=0.35))

    def named(items: Sequence[int], colour: str, size: int, bold: bool = False) -> Trace:
        """Ringed, so that it is clear which dot a name belongs to."""
        items = [item for item in items if window.holds(points[item])]
        titles = (label(short_title(r.items[item], 24)) for item in items)
        stars = (f" {scene.stars[item]:g}★" if item in scene.stars else "" for item in items)
        texts = [f"<b>{a}{b}</b>" if bold else a + b for a, b in zip(titles, stars, strict=True)]
        rings = draw.dots(*_xy(points[items]), colour, 14 if bold else 9, "circle-open", text=texts)
        return rings | {"hoverinfo": "skip", "textfont": {"color": colour, "size": size}}

    if len(scene.path):
        you = draw.dots(*_xy(scene.path[-1]), TARGET, 17, "star", text=["<b>You</b>"])
        you["marker"]["line"] = {"color": PAPER, "width": 1.5}
        you |= {
            "textfont": {"color": TARGET, "size": 14},
            "hoverinfo": "skip",
            "cliponaxis": zoomed,
        }
        traces += [draw.line(*_xy(scene.path), TARGET, 2, "dot"), you]
    rated = [item for item in [*scene.stars][-6:] if item != scene.film]
    near = [item for item in scene.near if item not in (*rated, scene.film)]
    first = np.array([*dict.fromkeys([scene.film, *rated, *near, *scene.items.tolist()])])
    spread = first[window.spread_over(points[first], *LABEL_GRID)].tolist()
    others = [item for item in spread if item not in (scene.film, *rated, *near)]
    chosen = named([scene.film], INK, 13, bold=bool(scene.near))
    traces += [chosen, named(rated, TARGET, 11), named(near, INK, 11)]
    traces.append(named(others, MUTED, 10) | {"legendgroup": "spare"})  # see labels.js
    spans = window[:2], window[2:]
    x, y = (
        axis(name, range=span, fixedrange=not zoomed, showgrid=False, zerolinecolor=draw.RULE)
        for name, span in zip(names, spans, strict=True)
    )
    handling = {"dragmode": zoomed and "pan", "meta": {"pick": "film", "pan": "window"}}
    more = {"left": 36, "bottom": 32, "style": "map", "hovermode": "closest", **handling}
    return draw.chart("map", "The map", SAYS["map"], traces, x, y, **more)
