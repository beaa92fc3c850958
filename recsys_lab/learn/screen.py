"""One scene on screen: the picture, a few sentences, and the way on."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import starmap

from msgspec.structs import replace

from recsys_core.practice import TOPICS

from ..charts.figure import label
from ..classroom.asking import about_result, givens
from ..classroom.question import Question, about_choices, about_number
from ..engine.course import course
from ..engine.view import View
from ..quiz.attempts import to_problem, to_set
from ..state import links
from ..widgets import controls
from ..widgets.layout import progress_bar
from ..widgets.markup import Content, Html, tag
from ..widgets.working import step_item, step_list
from .moment import NAMED, Moment
from .path import Beat, Path, Stop, faults_at
from .stages import NotReadyError
from .tasks import task


def screen(view: View, path: Path, stop: Stop) -> Content:
    with faults_at(stop.line, stop.source):
        moment = Moment(view.visitor, path, stop)
        try:
            stage, words, revealed = _stage(view, moment), _words(view, moment), moment.revealed
        except NotReadyError:
            stage, words, revealed = progress_bar("Working it out…"), None, False
    if words and moment.can_be_asked:
        view.question, view.unanswered = lambda: _for_phones(view, path, stop), not revealed
    view.waiting = any(own.waiting for own in moment.views)
    return [
        _trail(path, stop),
        tag(
            "div.scene",
            tag("h1", stop.scene.title, tabindex=-1, data_arrive=True),
            # The text is about this very picture, so it can be handled only where that is the task.
            tag(
                "section.stage" if stop.scene.change else "section.stage.still",
                stage,
                aria_label="Picture",
                data_scene=True,
            ),
            tag("section.telling", words, aria_label="Story"),
            _way_on(view, moment, revealed),
            data_key=stop.id,
        ),
    ]


def _stage(view: View, moment: Moment) -> Content:
    scene, parts = moment.scene, moment.stage.parts
    own = moment.views[0]
    own.figures = view.figures

    shown = [parts[name]() for name in moment.part_names]
    for figure in view.figures.values():
        for axis, title in zip(("xaxis", "yaxis"), scene.axes or (), strict=False):
            figure["layout"][axis]["title"]["text"] = label(title)
    view.player = own.player
    return shown


def _words(view: View, moment: Moment) -> Content:
    scene, revealed = moment.scene, moment.revealed
    beats = scene.steps[: moment.clicks]
    spelling = moment.spelling

    def line(count: int, beat: Beat) -> Html:
        current = count == len(beats) and count
        why = tag("p.after" if current else "p.meaning", _filled(moment, beat.text))
        look = {"data_current": current, "spelling": spelling}
        return step_item(moment.step(beat.step), why, "", False, **look)

    asked = not (revealed and scene.change) and scene.ask
    solution = scene.check and revealed and step_list(moment.answer.steps, spelling)
    return [
        tag("p.text", _filled(moment, scene.text)),
        tag("p.question", _filled(moment, asked or "")),
        tag("div.task", task(view, moment)),
        tag("ol.steps", starmap(line, enumerate(beats, 1)), aria_live="polite"),
        tag("div", _to_come(view, scene.steps) if scene.steps and not beats else None),
        tag(
            "div",
            revealed
            and scene.after
            and tag("p.after", _filled(moment, scene.after), data_arrive=not scene.change),
            aria_live="polite",
        ),
        tag("div", _opened(moment) or solution),
    ]


def _to_come(view: View, beats: tuple[Beat, ...]) -> Html:
    """Before the first step, what the steps will be, and the way in."""
    begin = not view.projector and controls.button("Work it out ▸", "click", 1, style="primary")
    return tag("div.to-come", tag("ol", (tag("li", beat.step) for beat in beats)), begin)


def _filled(moment: Moment, text: str) -> Iterator[Content]:
    """The text with its **bold** words, and each {number} as a button that opens its working."""
    for index, run in enumerate(re.split(r"\*\*(.+?)\*\*", text)):
        first, *rest = NAMED.split(run)
        pieces = map(partial(_number, moment), rest[::3], rest[1::3], rest[2::3])
        yield tag("b", first, pieces) if index % 2 else [first, pieces]


def _number(moment: Moment, name: str, form: str | None, after: str) -> Content:
    scene, number = moment.scene, moment.number(name)
    beside_steps = moment.spelling.decimals_of(number.value) if scene.steps else moment.decimals
    written, is_open = number.written(form or str(beside_steps)), moment.state.opened_number == name
    # Until the reveal, one number's working could hold the answer.
    if not (number.working and (moment.revealed or scene.change or scene.steps)):
        return written, after
    changes = {"opened_number": "" if is_open else name}
    button = controls.changer(written, changes, style="plain.number", pressed=is_open)
    # A line may break after a button, before its full stop.
    stop, space, more = after.partition(" ")
    return tag("span.whole", button, stop), space, more


def _for_phones(view: View, path: Path, stop: Stop) -> Question:
    before, after = Moment(view.visitor, path, stop), Moment(view.visitor, path, stop)
    scene, before.clicks, after.clicks = stop.scene, 0, stop.scene.clicks

    def plain(text: str) -> str:
        return NAMED.sub(lambda n: before.number(n[1]).written(n[2] or "2"), text).replace("**", "")

    title, shown = plain(scene.ask) or scene.title, before.stage.answer
    statement = [tag("p", plain(scene.text)), givens(before.views[0], shown)]
    if scene.choose:
        return about_choices(title, statement, scene.choose)
    if guess := scene.guess:
        answer = after.stage.answer if guess.of == "value" else None
        truth = after.number(guess.of).value if answer is None else answer
        return about_number(title, statement, truth, (guess.low, guess.high), guess.unit == "%")
    return about_result(title, statement, after.answer)


def _opened(moment: Moment) -> Content:
    name = moment.state.opened_number
    if not name or f"{{{name}" not in moment.stop.source:
        return None
    close = controls.changer("Close", {"opened_number": ""}, data_escape=True)
    top = tag("div.row.spread", tag("h2", "Where that number comes from"), close)
    return tag(
        "div.inside",
        top,
        step_list(moment.number(name).working, moment.views[0].spelling),
        data_arrive=True,
        tabindex=-1,
        data_key=name,
    )


def _trail(path: Path, stop: Stop) -> Html:
    number, own = next((n, stops) for n, stops in enumerate(path.chapters, 1) if stop in stops)
    dots = (
        controls.button(
            "", "go_to_scene", other.id, style="dot", pressed=other is stop, label=other.scene.title
        )
        for other in own
    )
    return tag(
        "nav.trail",
        controls.button("☰ Contents", "go_to_scene", "", style="plain"),
        tag("b", f"{number}. {stop.chapter}"),
        tag("span.dots", dots),
        aria_label="This chapter",
    )


def _way_on(view: View, moment: Moment, revealed: bool) -> Html:
    scene, stops, projector = moment.scene, moment.path.stops, view.settings.display.projector
    following = stops[stops.index(moment.stop) + 1 :][:1]
    ends_chapter = not following or following[0].chapter != moment.stop.chapter
    onward = (
        "Finish"
        if not following
        else f"Next chapter: {following[0].chapter} →"
        if ends_chapter
        else "Next →"
    )
    if revealed or (scene.change and not scene.then):
        text, style = onward, "primary"
    elif scene.steps:
        text, style = f"Step {moment.clicks + 1} of {len(scene.steps)} ▸", "primary"
    else:
        text, style = ("Reveal ▸", "primary") if projector else ("Show me", "")
    # For a student, a stray arrow key must not give up on a check.
    skips = bool(scene.check) and not revealed and not projector
    return tag(
        "div.way-on",
        tag("div.row.further", _further(view, moment) if ends_chapter and revealed else None),
        tag(
            "div.row.spread",
            controls.button(
                "← Back", "click" if projector else "turn_scene", -1, data_clicker="back"
            ),
            tag(
                "span",
                skips
                and controls.button("Skip", "turn_scene", 1, style="plain", data_clicker="forward"),
            ),
            controls.button(text, "click", 1, style=style, data_clicker=not skips and "forward"),
        ),
    )


def _further(view: View, moment: Moment) -> Content:
    """The end of a chapter leads to its calculator, and to more questions."""
    topic = moment.scene.check
    lesson = topic.removeprefix("concepts:")
    lesson = lesson if lesson in course() and lesson != topic else moment.scene.lesson
    own = view.settings
    there = replace(moment.stop.settings, display=own.display, learn=own.learn, quiz=own.quiz)
    more = to_problem(topic, 1) if topic in TOPICS else to_set(lesson)
    return [
        tag(
            "a.button",
            "Explore this in the calculator",
            href=links.address(lesson, links.encode(there)),
        ),
        tag("a.button", "Practise this", href=view.link("quiz", **more)),
    ]
