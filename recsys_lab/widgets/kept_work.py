"""The ways back to work that is no longer on screen."""

import time

from recsys_core.working.numbers import counted

from ..engine.view import View
from ..lessons import text_of
from ..state import work
from .controls import button, row
from .layout import note, small
from .markup import Content, Html, tag


def _age(piece: work.Piece) -> str:
    minutes = int(time.time() - piece.at / 1000) // 60
    for unit, length in (("day", 1440), ("hour", 60), ("minute", 1)):
        if minutes >= length:
            return f"{counted(minutes // length, unit)} ago"
    return "just now"


def _offer(words: Content, text: str, piece: work.Piece) -> Html:
    return note(words, button(text, "restore", piece.key, style="plain"), style="rare")


def way_back(view: View, kind: str) -> Html:
    """The latest work of this kind, if what is on screen is not the user's own."""
    storage = view.visitor.storage
    own_on_screen = work.key_of(kind, view.settings) in storage.entries
    for piece in [] if own_on_screen else work.pieces(storage, kind):
        words = "Your work is kept: ", tag("bdi", piece.title), ". "
        return tag("div", _offer(words, "Go back to it", piece))
    return tag("div")


def exam_under_way(view: View) -> Html:
    on_screen = view.settings.quiz.tab == "exam" and work.key_of("exam", view.settings)
    for piece in work.pieces(view.visitor.storage, "exam"):
        if not piece.settings.quiz.exam_done and piece.key != on_screen:
            return tag("div", _offer(f"{piece.title}, is not finished. ", "Resume it", piece))
    return tag("div")


def work_panel(view: View) -> Html:
    def line(piece: work.Piece, name: str) -> Content:
        in_use = piece.key == work.key_of(piece.kind, view.settings)
        title = button(tag("bdi", name), "restore", piece.key, style="plain")
        age = tag("small", f" {_age(piece)}{', in use' * in_use} ")
        discard = not in_use and button("Discard", "discard", piece.key, style="chip")
        return tag("li", title, age, discard, data_key=piece.key)

    pieces = work.pieces(view.visitor.storage)
    lines = map(line, pieces, work.titles(pieces))
    close = button("Close", "show_panel", "work", data_escape=True)
    body = [
        row(tag("h2", "Your work"), close, style="spread"),
        small(text_of("notices")["your_work"]),
        tag("ul.plain.kept", lines) if pieces else tag("p", "Nothing is kept yet."),
        bool(view.visitor.discarded) and row(button("Undo the discard", "undiscard")),
    ]
    return tag("section.card.panel", body, aria_label="Your work", data_arrive=True, tabindex=-1)
