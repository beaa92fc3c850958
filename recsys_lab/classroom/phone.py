"""What a student's phone shows, and what it may do. It can answer and rate, and nothing else."""

import re
import time
from collections import Counter

from cachetools import TTLCache
from msgspec import Struct

from recsys_core import RefusalError

from ..widgets.controls import asking, button, row
from ..widgets.layout import card, note, small
from ..widgets.markup import Content, Html, tag
from ..widgets.stars import stars
from . import rooms, tastes
from .question import LETTERS
from .rooms import Member, Room, Round

MOST_A_MINUTE = 120  # wrong codes from one address, or changes from one phone
_counts: TTLCache[int, Counter[object]] = TTLCache(2, 120)


class Call(Struct):
    key: str
    code: str = ""
    seen: int = 0  # the room's revision that the phone shows, if it is only waiting for the next
    do: str = ""
    args: list[int | str | None] = []
    typed: str = ""


class Screen(Struct):
    html: str
    code: str = ""  # of the room that the phone is in
    seen: int = 0


def _tally() -> Counter[object]:
    return _counts.setdefault(int(time.monotonic() // 60), Counter())


def respond(call: Call, address: str) -> Screen:
    try:
        room, me = _enter(call, address)
    except RefusalError as error:
        return _screen(_code_form(call.code, str(error) * bool(call.code)))
    warning = ""
    try:
        _perform(call, room, me)
    except RefusalError as error:
        warning = str(error)
    top = row(
        tag("b", f"You are {me.nickname}"), button("Leave", "leave", style="plain"), style="spread"
    )
    notice = tag("div", warning and note(warning, style="warn"), role="alert")
    return _screen([top, notice, _activity(call, room, me)], room.code, room.revision)


def _screen(content: Content, code: str = "", seen: int = 0) -> Screen:
    return Screen(tag("div.lab.phone", content)[:], code, seen)


def _enter(call: Call, address: str) -> tuple[Room, Member]:
    room = rooms.with_code(re.sub(r"[\W_]", "", call.code[:40]).upper())
    if room and (me := rooms.member(room, call.key)):
        return room, me
    if _tally()[address] >= MOST_A_MINUTE:  # whether or not this one is right
        raise RefusalError(
            "Too many wrong codes have come from this network. Try again in a minute."
        )
    if room is None or len(call.key) < 20:
        _tally()[address] += bool(call.code)
        raise RefusalError("No room has that code. Check it, or the room may have ended.")
    return room, rooms.join(room, call.key)


def _perform(call: Call, room: Room, me: Member) -> None:
    _tally()[me.id] += bool(call.do)
    if call.do and _tally()[me.id] > MOST_A_MINUTE:
        raise RefusalError("That is too many changes in a minute. Wait a little, and try again.")
    match call.do, call.args:
        case "answer", [int(round), *chosen] if room.doing == "asking":
            asked, typed = rooms.rounds(room, 1)[0].question, str([*chosen, call.typed][0]).strip()
            if not asked.choices:
                asked.read(typed)
            elif typed not in tuple(LETTERS[: len(asked.choices)]):
                raise RefusalError("That question has closed.")
            rooms.answer(room, me, round, typed)
        case "rate_item", [str(item), 1 | 2 | 3 | 4 | 5 | None as given] if (
            room.doing == "rating" and item in room.items
        ):
            rooms.rate(me, item, given and int(given))
        case "answer" | "rate_item", _:
            raise RefusalError("That has closed.")


def _code_form(typed: str, fault: str) -> Content:
    box = tag(
        "input",
        value=typed[:40],
        name="typed",
        autocapitalize="characters",
        autocomplete="off",
        placeholder="ABCD-EFGH",
    )
    return tag(
        "form.card",
        tag("label.field", tag("span", "The code on the projector"), box),
        tag("div", fault and note(fault, style="warn"), role="alert"),
        tag("button.primary", "Join", type="submit"),
        small("No account and no name: you get a nickname."),
        data_key="code",
        **asking("join"),
    )


def _activity(call: Call, room: Room, me: Member) -> Content:
    if room.doing == "asking":
        return _question(rooms.rounds(room, 1)[0], me)
    if room.doing == "rating":
        own = rooms.ratings_by(me)
        lines = (stars(item, own.get(item)) for item in room.items)
        return card(
            "Rate the ones that you know", small("Each tap is saved. Leave the rest blank."), lines
        )
    if room.doing == "rated" and call.do == "about_me":
        return tastes.about_me(room, me.nickname)
    if room.doing == "rated":
        return card(
            "The class is now a data set",
            button("Who here has my taste?", "about_me", style="primary"),
        )
    return card("You are in", tag("p", "Keep this page open. Questions will appear here."))


def _question(round: Round, me: Member) -> Html:
    question, typed = round.question, rooms.answer_of(me, round.id)
    if round.revealed:
        body = _verdict(round, typed)
    elif question.choices:
        choices = (
            tag(
                "li",
                button(
                    [tag("i", letter), one.text],
                    "answer",
                    round.id,
                    letter,
                    pressed=letter == typed,
                ),
            )
            for letter, one in zip(LETTERS, question.choices, strict=False)
        )
        body = tag("ol.choices", choices)
    else:
        box = tag(
            "input",
            value=typed,
            name="typed",
            aria_label="Your answer",
            autocomplete="off",
            maxlength=200,
            placeholder="such as 50%" if question.is_share else "A number",
        )
        body = tag(
            "form.row",
            box,
            tag("button.primary", "Send", type="submit"),
            **asking("answer", round.id),
        )
    sent = (
        typed
        and not round.revealed
        and note(f"Sent: {typed}. You can change it until the reveal.", style="good")
    )
    parts = (
        tag("h2", question.title),
        Html(question.statement),
        body,
        tag("div", sent, role="status"),
    )
    return tag("div.card", parts, data_key=f"{round.id} {round.revealed}")


def _verdict(round: Round, typed: str) -> Content:
    question = round.question
    right = [
        f"{letter}. {one.text}"
        for letter, one in zip(LETTERS, question.choices, strict=False)
        if one.right
    ]
    answer = tag("p.question", f"The answer is {[*right, question.written(question.value)][0]}")
    if not typed:
        return [answer, note("You did not answer this one.")]
    verdict = question.verdict(typed)
    said = f"✓ You said {typed}, which is right. " if verdict.right else f"✗ You said {typed}. "
    return [answer, note(tag("b", said), verdict.text, style="good" if verdict.right else "warn")]
