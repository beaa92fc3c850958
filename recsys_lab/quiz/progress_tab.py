"""Mastery by topic, and the queue of missed questions."""

from typing import Any

from recsys_core.practice import TOPICS
from recsys_core.working.numbers import percent

from ..engine.course import course
from ..engine.view import View
from ..widgets import controls
from ..widgets.layout import card, small
from ..widgets.markup import Content, Html, tag
from ..widgets.tables import grid
from . import progress
from .attempts import to_concept, to_problem, to_set
from .bank import bank
from .progress import Attempt

MOST_QUEUED = 12


def progress_tab(view: View) -> Content:
    attempts = progress.attempts_in(view.visitor.storage)
    view.needs_browser = True
    known = progress.mastery(attempts)

    def line(topic: str, start: Html) -> list[Content]:
        tries, share = known.get(topic, (0, 0))
        meter = tag("meter", value=share, aria_hidden="true")
        return [start, [meter, " ", percent(share, 0)] if tries else "Not tried", str(tries)]

    rows = [
        line(name, controls.button(topic.title, "new_problem", name, style="plain"))
        for name, topic in TOPICS.items()
    ]
    for topic, lesson in {question.topic: question.lesson for question in bank().values()}.items():
        opening = to_set(lesson)
        rows.append(
            line(
                topic, controls.changer(f"Ideas: {course()[lesson].title}", opening, style="plain")
            )
        )
    queue = [entry for attempt in progress.missed(attempts) if (entry := _queued(attempt))]
    missed = card(
        f"Missed questions: {len(queue)}",
        tag(
            "ol.plain.queue",
            (tag("li", controls.changer(*entry, style="plain")) for entry in queue[:MOST_QUEUED]),
        )
        if queue
        else small("Anything that you miss waits here until you get it right."),
    )
    mastery = card(
        "Mastery by topic",
        controls.row(controls.button("Practise my weakest", "practise_weakest", style="primary")),
        grid("Mastery", ["Topic", "Last five tries", "Tries"], rows, "wordy.mastery"),
    )
    return tag("div.beside", mastery, missed)


def _queued(attempt: Attempt) -> tuple[str, dict[str, Any]] | None:
    if attempt.topic in TOPICS and attempt.question.isdecimal() and len(attempt.question) < 10:
        title = f"{TOPICS[attempt.topic].title}, problem {attempt.question}"
        return title, to_problem(attempt.topic, int(attempt.question))
    question = bank().get(attempt.question)
    if question is None:
        return None
    return (question.text, to_set(question.lesson) | to_concept(question.id, attempt.at % 1000))
