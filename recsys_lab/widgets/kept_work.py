"""The ways back to work that is no longer on screen."""

import time

from recsys_core.working.numbers import counted

from ..engine.view import View
from ..state import work
from . import controls
from .layout import note, small
from .markup import Content, Html, tag


def _age(piece: work.Piece) -> str:
    minutes = int(time.time() - piece.at / 1000) // 60
    for unit, length in (("day", 1440), ("hour", 60), ("minute", 1)):
        if minutes >= length:
            return f"{counted(minutes // length, unit)} ago"
    return "just now"


def way_back(view: View, kind: str) -> Html:
    """The latest work of this kind, if what is on screen is not the user's own."""
    storage = view.visitor.storage
    own_on_screen = work.key_of(kind, view.settings) in storage.entries
    offers = (
        note(
            "Your work is kept: ",
            tag("bdi", piece.title),
            ". ",
            controls.button("Go back to it", "restore", piece.key, style="plain"),
            style="rare",
        )
        for piece in ([] if own_on_screen else work.pieces(storage, kind)[:1])
    )
    return tag("div", offers)


def exam_under_way(view: View) -> Html:
    state = view.settings
    on_screen = work.key_of("exam", state) if state.quiz.tab == "exam" else None
    waiting = [
        piece
        for piece in work.pieces(view.visitor.storage, "exam")
        if not piece.settings.quiz.exam_done and piece.key != on_screen
    ]
    offers = (
        note(
            f"{piece.title}, is not finished. ",
            controls.button("Resume it", "restore", piece.key, style="plain"),
            style="rare",
        )
        for piece in waiting[:1]
    )
    return tag("div", offers)


def work_panel(view: View) -> Html:
    def line(piece: work.Piece) -> Content:
        in_use = piece.key == work.key_of(piece.kind, view.settings)
        return tag(
            "li",
            controls.button(tag("bdi", piece.title), "restore", piece.key, style="plain"),
            tag("small", f" {_age(piece)}{', in use' * in_use} "),
            not in_use and controls.button("Discard", "discard", piece.key, style="chip"),
            data_key=piece.key,
        )

    pieces = work.pieces(view.visitor.storage)
    close = controls.button("Close", "show_panel", "work", data_escape=True)
    return tag(
        "section.card.panel",
        tag("div.row.spread", tag("h2", "Your work"), close),
        small("What you type is kept in this browser until you discard it. Pick one to open it."),
        tag("ul.plain.kept", map(line, pieces)) if pieces else tag("p", "Nothing is kept yet."),
        view.visitor.discarded and controls.row(controls.button("Undo the discard", "undiscard")),
        aria_label="Your work",
        data_arrive=True,
        tabindex=-1,
    )
