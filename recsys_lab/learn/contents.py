"""A path's chapters, and the way back to where the student left off."""

from recsys_core.working.numbers import counted

from ..engine.view import View
from ..quiz import progress
from ..widgets import controls
from ..widgets.markup import Content, Html, tag
from . import library
from .path import Path, Stop

MINUTES_A_SCENE = 0.85


def contents(view: View, path: Path) -> Content:
    passed = {a.question for a in progress.attempts_in(view.visitor.storage) if a.score == 1}
    left_at = path.stop_called(library.last_place(view.visitor))

    def minutes(stops: list[Stop]) -> int:
        return max(round(MINUTES_A_SCENE * len(stops)), 1)

    def chapter(stops: list[Stop]) -> Html:
        checks = [progress.SCENE + stop.id in passed for stop in stops if stop.scene.check]
        scenes = (
            tag(
                "li",
                controls.button(
                    s.scene.title, "go_to_scene", s.id, style="plain", pressed=s is left_at
                ),
            )
            for s in stops
        )
        about = "✓ Passed" if checks and all(checks) else f"{minutes(stops)} min"
        return tag(
            "li.card",
            tag("div.row.spread", tag("h2", stops[0].chapter), tag("small", about)),
            tag("ol", scenes),
        )

    about = f"About {counted(minutes(path.stops), 'minute')}, one picture at a time."
    about += " You guess first, and then see why."
    first = left_at or path.stops[0]
    begin = f"Continue: {first.scene.title} →" if left_at else "Begin →"
    return tag(
        "div.contents",
        tag("h1", path.title),
        tag("p", about, not view.settings.learn.path and " The people in it are invented."),
        controls.row(
            controls.button(begin, "go_to_scene", first.id, style="primary", data_clicker="forward")
        ),
        tag("ol.chapters", map(chapter, path.chapters)),
    )
