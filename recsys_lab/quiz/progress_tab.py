"""Mastery by topic, and the queue of missed questions."""

from recsys_core.practice import TOPICS
from recsys_core.working.numbers import percent

from .. import ui
from ..engine.course import course
from ..learn import library
from ..learn.path import read_path
from . import progress
from .attempts import to_concept, to_problem, to_set, to_slip
from .bank import bank

MOST_QUEUED = 12


def progress_tab(view: ui.View) -> ui.Content:
    attempts, view.needs_browser = progress.attempts_in(view.visitor.storage), True
    known = progress.mastery(attempts)

    def line(topic: str, start: ui.Html) -> list[ui.Content]:
        tries, share = known[topic]
        meter = ui.tag("meter", value=share, aria_hidden="true")
        return [start, [meter, " ", percent(share, 0)], str(tries)]

    starts = {t: ui.button(one.title, "new_problem", t, style="plain") for t, one in TOPICS.items()}
    for topic, lesson in {one.topic: one.lesson for one in bank().values()}.items():
        starts[topic] = ui.inline(f"Ideas: {course()[lesson].title}", to_set(lesson))
    tried = [line(topic, start) for topic, start in starts.items() if topic in known]
    table = tried and ui.grid(
        "Mastery", ["Topic", "Last five tries", "Tries"], tried, "wordy.mastery"
    )
    new = [ui.tag("li", start) for topic, start in starts.items() if topic not in known]
    untried = new and [ui.tag("h3", "Not tried yet"), ui.tag("ul.untried", new)]
    weakest = ui.row(ui.button("Practise my weakest", "practise_weakest", style="primary"))
    mastery = ui.card("Mastery by topic", weakest, table, untried)
    queue = [
        ui.tag("li", again) for one in progress.missed(attempts) if (again := _again(view, one))
    ]
    empty = ui.small(ui.text_of("quiz")["empty_queue"])
    listed = ui.tag("ol.plain.queue", queue[:MOST_QUEUED]) if queue else empty
    return ui.tag("div.beside", mastery, ui.card(f"Missed questions: {len(queue)}", listed))


def _again(view: ui.View, attempt: progress.Attempt) -> ui.Html | None:
    if attempt.question.startswith(progress.SCENE):
        for stop in read_path(library.served_text()).stops:
            if progress.SCENE + stop.id == attempt.question:
                there = view.link("learn", **library.to_scene(stop.id), path="")
                return ui.tag("a", f"{stop.chapter}: the check in the course", href=there)
    seed = attempt.question.removeprefix(progress.SLIP)
    if attempt.topic in TOPICS and seed.isdecimal() and len(seed) < 10:
        noun, to = ("problem", to_problem) if seed == attempt.question else ("working", to_slip)
        title = f"{TOPICS[attempt.topic].title}, {noun} {seed}"
        return ui.inline(title, to(attempt.topic, int(seed)))
    if question := bank().get(attempt.question):
        opening = to_set(question.lesson) | to_concept(question.id, attempt.at % 1000)
        return ui.inline(question.text, opening)
    return None
