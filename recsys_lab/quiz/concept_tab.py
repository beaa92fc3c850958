"""One multiple-choice question at a time."""

from ..course import PAGES
from ..markup import Content, Html, tag
from ..view import View
from ..widgets import controls
from ..widgets.layout import card, note
from .attempts import current_concept, to_concept
from .bank import Concept, bank, question_set


def concept_tab(view: View) -> Content:
    state = view.lesson
    question, questions = current_concept(state), question_set(state.question_set)
    questions = questions if question in questions else question_set("all")
    place = questions.index(question)
    lessons = {q.lesson for q in bank().values()}
    sets = {"lecture": "The lecture’s own", "all": "Every question"}
    sets |= {address: page.title for address, page in PAGES.items() if address in lessons}
    # Each visitor's own key keeps the order from being the same every time round.
    shuffle = sum(view.visitor.key.encode()) + state.shuffle % 1000

    def opening(name: str) -> dict[str, object]:
        return {"question_set": name, "question": "", "choice": None}

    view.pace([], 1)
    picked = (
        state.choice if state.choice is not None and state.choice < len(question.choices) else None
    )
    told = not view.hidden if state.projector else picked is not None
    following = questions[(place + 1) % len(questions)]
    return card(
        None,
        controls.row(
            controls.labelled(
                "Set",
                controls.menu(
                    ((opening(n), title) for n, title in sets.items()),
                    opening(state.question_set),
                    "choose_changes",
                    "set",
                ),
            )
        ),
        tag("h2", f"Question {place + 1} of {len(questions)}"),
        tag("p.question", question.text),
        explained(view, question, picked, state.shuffle)
        if told
        else _open_choices(question, state.shuffle, state.projector),
        controls.row(
            place > 0 and controls.changer("← Back", to_concept(questions[place - 1].id, shuffle)),
            controls.changer(
                "Start again" if following is questions[0] else "Next question →",
                to_concept(following.id, shuffle),
                style="primary" if told else "",
                data_key="next",
                data_onward=True,
            ),
        ),
        style="narrow",
    )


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
        "a", f"See it in the {PAGES[question.lesson].title} lesson", href=view.link(question.lesson)
    )
    return tag(
        "div.stack",
        tag("ol.choices", map(choice, question.shuffled(shuffle))),
        note(lesson) if missed else note("Right.", style="good"),
        data_key=f"told {question.id}",
        data_arrive=view.lesson.tab == "concepts",
        tabindex=-1,
    )
