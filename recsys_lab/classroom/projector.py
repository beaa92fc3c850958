"""The instructor's side of a room: a few buttons in the bar, and the panels that they open."""

from collections.abc import Sequence
from urllib.parse import urljoin, urlsplit

from recsys_core import RefusalError
from recsys_core.working.numbers import counted, percent

from ..engine.view import View
from ..exports import Line
from ..hosting.network import home_address, qr_code
from ..lessons import text_of
from ..widgets.controls import button, field, row
from ..widgets.figure import figure
from ..widgets.layout import fold, note, small
from ..widgets.markup import Content, Html, tag
from ..widgets.tables import grid
from . import results, rooms
from .actions import items_to_rate, own_room
from .asking import can_ask, has_changed, question_on
from .rooms import Room, Round

MOST_CAUSES = 5


def class_tools(view: View) -> tuple[Content, Content]:
    """The buttons, and the open panel. By now the lesson has said what can be asked."""
    visitor = view.visitor
    try:
        room = own_room(visitor) if view.projector or visitor.panel == "share" else None
        room = _follow_the_screen(view, room) if room and view.projector else room
    except RefusalError as error:
        visitor.notice, visitor.panel, room = str(error), "", None
    if room and visitor.panel == "share":
        view.tables |= _files(room)
    if room is None or not view.projector:
        return view.projector and button("Class", "open_room"), None
    asked = rooms.rounds(room, 2) if room.doing == "asking" else []
    view.live = visitor.panel == "room" or any(not one.revealed for one in asked[:1])
    panel = None
    if visitor.panel in ("room", "end room"):
        panel = _room_panel(view, room)
    elif visitor.panel == "report":
        panel = _report_panel(room)
    elif visitor.panel == "answers" and asked and asked[0].revealed:
        panel = _answers_panel(view, asked)
    return _buttons(view, room, asked), panel


def _follow_the_screen(view: View, room: Room) -> Room | None:
    """Ask what is on screen if that was wanted, and close a question whose answer now shows."""
    visitor, last = view.visitor, rooms.rounds(room, 1)
    is_open = room.doing == "asking" and not last[0].revealed
    if visitor.panel == "ask":
        visitor.panel = ""
        if can_ask(view) and view.unanswered:
            question = question_on(view)
            if not (is_open and last[0].question == question):
                rooms.ask(room, question)
    elif is_open and has_changed(view, last[0].question):
        visitor.notice = text_of("notices")["changed_since_asked"]
    elif (
        is_open
        and can_ask(view)
        and not view.unanswered
        and question_on(view).title == last[0].question.title
    ):
        rooms.reveal(room)
        visitor.panel = "answers"
    return rooms.with_code(room.code)


def _spaced(code: str) -> str:
    return f"{code[:4]}-{code[4:]}"


def _buttons(view: View, room: Room, asked: Sequence[Round]) -> Content:
    buttons: list[Content] = [button(_spaced(room.code), "show_panel", "room", label="The class")]
    if asked and not asked[0].revealed:
        count = f"{len(rooms.answers(asked[0].id))} of {rooms.headcount(room)} answered"
        if view.unanswered and can_ask(view) and has_changed(view, asked[0].question):
            buttons.append(button("Ask again", "show_panel", "ask"))
        return [buttons, tag("b.answered", count), button("Show answers", "reveal_answers")]
    if asked:
        buttons.append(button("Answers", "show_panel", "answers"))
    return [
        buttons,
        can_ask(view) and view.unanswered and button("Ask the class", "show_panel", "ask"),
    ]


def _panel(name: str, title: str, *content: Content) -> Html:
    top = row(
        tag("h2", title),
        button("Close", "show_panel", name, data_escape=True, data_clicker="forward"),
        style="spread",
    )
    return tag(
        "section.card.hall",
        top,
        content,
        aria_label=title,
        data_key=name,
        data_arrive=True,
        tabindex=-1,
    )


def _room_panel(view: View, room: Room) -> Html:
    page = urljoin(home_address(view.visitor.join, view.origin, view.page), "class")
    local = urlsplit(page).hostname in ("localhost", "127.0.0.1", "::1")
    unreachable = local and note(
        "Phones cannot join, because the app is listening on this computer only. Start it again "
        "with recsys-lab --classroom. This room will still be here.",
        style="warn",
    )
    joining = tag(
        "div.stack",
        unreachable,
        tag("p", "Scan the code, or go to ", tag("b", page), " and type"),
        tag("p.code", _spaced(room.code)),
        tag("p.joined", tag("b", f"{rooms.headcount(room):,}"), " joined"),
        _rating(view, room),
        _afterwards(view, room),
    )
    code = tag("div", qr_code(f"{page}?code={room.code}"))
    return _panel(view.visitor.panel, "Join the class", tag("div.joining", code, joining))


def _rating(view: View, room: Room) -> Content:
    raters = len({name for name, _, _ in rooms.ratings(room)})
    use = button(
        "Use this class as the data", "use_class", style="primary" * (room.doing == "rating")
    )
    if room.doing == "rating":
        return row(tag("span", f"{counted(raters, 'student')} rating so far."), use)
    typed = "\n".join(items_to_rate(view.visitor, room))
    box = field(
        view, "One on each line", typed, "type_items", style="full", element="textarea", rows=5
    )
    return [
        row(button("Rate films", "start_rating"), raters > 0 and use),
        fold("Choose what to rate", box, style=""),
    ]


def _files(room: Room) -> dict[str, list[Line]]:
    ratings: list[Line] = [("user", "item", "rating"), *rooms.ratings(room)]
    return {"class’s report": results.report(room), "class’s ratings": ratings}


def _afterwards(view: View, room: Room) -> Content:
    if view.visitor.panel == "end room":
        sure = "Ending the room deletes its answers and ratings. Download them first. "
        return note(
            sure,
            button("Yes, end it", "end_room"),
            " ",
            button("No", "show_panel", "room"),
            style="warn",
        )
    again = room.doing == "asking" and button("Ask again", "ask_again")
    return row(
        again,
        button("Report", "show_panel", "report"),
        button("End the room…", "show_panel", "end room"),
    )


def _report_panel(room: Room) -> Html:
    head, *lines = ([str(cell) for cell in line] for line in results.report(room))
    table = grid("Report", [name.title() for name in head], lines, "wordy.report")
    download = row(button("Download it, or the ratings…", "show_panel", "share"))
    return _panel(
        "report",
        "Questions and slips",
        download,
        table if lines else small("Nothing has been revealed yet."),
    )


def _answers_panel(view: View, asked: Sequence[Round]) -> Html:
    question = asked[0].question
    answers = [rooms.answers(one.id) for one in asked if one.question == question][::-1]
    tallies = [results.causes(question, own) for own in answers]
    earlier = {cause: count for cause, _, count in tallies[0]}
    latest = [line for line in tallies[-1] if question.choices or line[2]]
    latest = latest if question.choices else latest[:MOST_CAUSES]
    marks = [cause for cause, _, _ in latest if any(cause == text for _, text in question.slips)]

    def line(cause: str, right: bool, count: int) -> Html:
        share = count / max(len(answers[-1]), 1)
        mark = "✓ " if right else f"({marks.index(cause) + 1}) " if cause in marks else ""
        before = (
            len(answers) > 1
            and f" At first: {percent(earlier.get(cause, 0) / max(len(answers[0]), 1), 0)}."
        )
        return tag(
            f"li.{'right' * right}",
            tag("b", percent(share, 0)),
            tag("span", mark, cause, tag("small", before)),
            style=f"--score:{share:.2f}",
        )

    picture = (
        None if question.choices else figure(view, results.guesses_chart(question, answers, marks))
    )
    count = small(f"{counted(len(answers[-1]), 'answer')}. ")
    return _panel(
        "answers",
        question.title,
        picture,
        tag("ol.tally", (line(*one) for one in latest)),
        row(count, button("Ask again", "ask_again")),
    )
