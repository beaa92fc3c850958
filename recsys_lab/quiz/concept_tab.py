"""One multiple-choice question at a time."""

from ..engine.course import course
from ..engine.view import View
from ..widgets import controls
from ..widgets.layout import card, note
from ..widgets.markup import Content, Html, tag
from .attempts import current_concept, to_set
from .bank import Concept, bank, question_set


def concept_tab(view: View) -> Content:
    state = view.settings
    question, questions = current_concept(state), question_set(state.quiz.question_set)
    questions = questions if question in questions else question_set("all")
    place, picks = questions.index(question), _picks(view, questions)
    lessons = {q.lesson for q in bank().values()}
    sets = {"lecture": "The lecture’s own", "all": "Every question"}
    sets |= {address: page.title for address, page in course().items() if address in lessons}
    view.pace(None)
    told = not view.hidden if state.display.projector else question.id in picks
    menu = controls.menu(
        ((to_set(name), title) for name, title in sets.items()),
        to_set(state.quiz.question_set),
        "choose",
        "set",
    )
    last = place + 1 == len(questions)
    # Another order each time round, or the choices' places would be learnt and not the ideas.
    again = to_set(state.quiz.question_set) | {"shuffle": (state.quiz.shuffle + 1) % 1000}
    right = sum(q.choices[picks[q.id]].right for q in questions if q.id in picks)
    skipped = len(questions) - len(picks)
    score = f"You got {right} of {len(questions)} right." + f" You skipped {skipped}." * bool(
        skipped
    )
    return card(
        None,
        controls.row(controls.labelled("Set", menu)),
        tag("h2", f"Question {place + 1} of {len(questions)}"),
        tag("p.question", question.text),
        explained(view, question, picks.get(question.id), state.quiz.shuffle)
        if told
        else _open_choices(question, state.quiz.shuffle, state.display.projector),
        tag(
            "div",
            last and told and not state.display.projector and note(tag("b", score), style="score"),
        ),
        controls.row(
            place > 0 and controls.changer("← Back", {"question": questions[place - 1].id}),
            controls.changer(
                "Start again" if last else "Next question →",
                again if last else {"question": questions[place + 1].id},
                style="primary" if told else "",
                data_key="next",
                data_onward=True,
            ),
        ),
        style="narrow",
    )


def _picks(view: View, questions: list[Concept]) -> dict[str, int]:
    """The answers given so far. The question file may have changed since."""
    given = dict(view.settings.quiz.picks)
    return {
        q.id: given[q.id] for q in questions if given.get(q.id, len(q.choices)) < len(q.choices)
    }


def _open_choices(question: Concept, shuffle: int, projector: bool) -> Html:
    def choice(place: int) -> Html:
        text = question.choices[place].text
        return (
            controls.button(text, "reveal", 1, 1)
            if projector
            else controls.button(text, "pick_choice", place)
        )

    return tag(
        "ol.choices",
        (tag("li", choice(place)) for place in question.shuffled(shuffle)),
        data_key="open",
    )


def explained(view: View, question: Concept, picked: int | None, shuffle: int) -> Content:
    def choice(place: int) -> Html:
        one = question.choices[place]
        style = "right" if one.right else "wrong" if place == picked else ""
        label = f"{'✓' if one.right else '✗'} {one.text}" + " (your answer)" * (place == picked)
        return tag(f"li.told.{style}", tag("b", label), tag("span", one.why))

    missed = picked is None or not question.choices[picked].right
    lesson = tag(
        "a",
        f"See it in the {course()[question.lesson].title} lesson",
        href=view.link(question.lesson),
    )
    return tag(
        "div.stack",
        tag("ol.choices", map(choice, question.shuffled(shuffle))),
        note(lesson) if missed else note("Right.", style="good"),
        data_key=f"told {question.id}",
        data_arrive=view.settings.quiz.tab == "concepts",
        tabindex=-1,
    )
