"""The one thing that a scene asks for, and what it says back."""

from itertools import starmap

from recsys_core import diagnose
from recsys_core.practice.typed import read_number
from recsys_core.working.numbers import digits_of, percent, shown

from ..classroom.question import LETTERS
from ..engine.view import View
from ..quiz.bank import Choice
from ..quiz.statement import SIGNS
from ..widgets import controls
from ..widgets.markup import Content, Html, tag
from ..widgets.why_different import explanations
from .moment import Moment
from .path import Guess


def task(view: View, moment: Moment) -> Content:
    scene = moment.scene
    if scene.guess:
        return _guess(view, moment, scene.guess)
    if scene.choose:
        return _choices(moment, scene.choose)
    if not scene.check:
        return None
    # Long working runs off the screen, and would take the answer with it.
    answer = tag("b", f"The answer is {moment.spelling.shown(moment.answer.value)}.")
    return [
        not view.projector and _check(view, moment),
        moment.revealed and tag("p.told-answer", answer),
    ]


def _guess(view: View, moment: Moment, guess: Guess) -> Content:
    def written(value: float) -> str:
        return percent(value) if guess.unit else shown(value, 2)

    def marker(kind: str, text: str, value: float) -> Html:
        along = min(max((value - guess.low) / (guess.high - guess.low), 0), 1)
        return tag(
            f"span.{kind}", tag("b", f"{text} {written(value)}"), style=f"--along:{along:.3f}"
        )

    ends = tag("div.ends", tag("span", written(guess.low)), tag("span", written(guess.high)))
    middle = digits_of(guess.low + round((guess.high - guess.low) / 2 / guess.step) * guess.step)
    if moment.revealed or view.settings.display.projector:
        own = moment.state.reply and marker("own", "You", read_number(moment.state.reply).value)
        true = moment.revealed and marker("true", "It is", moment.number(guess.of).value)
        return tag("div.guess", tag("div.track", own, true), ends)
    typed = moment.state.typed or middle
    limits = {"min": guess.low, "max": guess.high, "step": guess.step}
    slider = tag(
        "input",
        type="range",
        value=typed,
        aria_label="Your guess",
        **limits,
        **controls.asking("type_text", "typed"),
    )
    mine = tag("div.track.open", marker("own", "You", read_number(typed).value), slider)
    lock = controls.button("Lock in my guess", "answer_scene", middle, style="primary")
    return [tag("div.guess", mine, ends), controls.row(lock)]


def _choices(moment: Moment, choices: tuple[Choice, ...]) -> Html:
    def choice(place: int, one: Choice) -> Html:
        if not moment.revealed:
            return tag(
                "li",
                controls.button([tag("i", LETTERS[place]), one.text], "answer_scene", str(place)),
            )
        picked = moment.state.reply == str(place)
        style = "right" if one.right else "wrong" if picked else "passed-over"
        label = f"{'✓' if one.right else '✗'} {one.text}" + " (your answer)" * picked
        return tag(
            f"li.told.{style}", tag("b", label), (one.right or picked) and tag("span", " ", one.why)
        )

    arrive = moment.revealed and not moment.scene.after  # which otherwise comes into view, below
    look = {"data_key": f"told {moment.revealed}", "data_arrive": arrive}
    return tag("ol.choices", starmap(choice, enumerate(choices)), **look)


def _check(view: View, moment: Moment) -> Content:
    typed, marked = moment.state.typed, moment.state.reply
    box, _ = controls.text_box(
        view,
        typed,
        "type_text",
        "typed",
        aria_label="Your answer",
        placeholder="Your answer",
        maxlength=200,
    )
    verdict = moment.mark(marked) if marked and marked == typed else None
    wrong = verdict is not None and verdict.verdict == "wrong"
    causes = wrong and explanations(diagnose(moment.answer, marked), moment.revealed)
    return tag(
        f"form.ask.{verdict.verdict if verdict else ''}",
        not moment.revealed and controls.row(box, tag("button.primary", "Check", type="submit")),
        not (verdict or moment.revealed)
        and tag("p.small", "Give two decimals or more. A sum such as 7/sqrt(30) is fine too."),
        tag(
            "div",
            tag("p.verdict", f"{SIGNS[verdict.verdict]} {verdict.text}") if verdict else None,
            causes,
            aria_live="polite",
        ),
        **controls.asking("answer_scene"),
    )
