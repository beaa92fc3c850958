"""One multiple-choice question at a time."""

from .. import ui
from ..classroom.question import LETTERS, about_choices
from ..engine.course import course
from .attempts import current_concept, to_set
from .bank import Concept, bank, question_set


def concept_tab(view: ui.View) -> ui.Content:
    state = view.settings.quiz
    question, questions = current_concept(state), question_set(state.question_set)
    questions = questions if question in questions else question_set("all")
    # The question file may have changed since these were answered.
    asked = {one.id: one.choices for one in questions}
    picks = {name: pick for name, pick in state.picks if pick < len(asked.get(name, ()))}
    view.pace(None)
    told = not view.hidden if view.projector else question.id in picks
    place, last = questions.index(question), question == questions[-1]

    def choice(letter: str, place: int) -> ui.Html:
        action = ("reveal", 1, 1) if view.projector else ("pick_choice", place)
        return ui.tag("li", ui.button([ui.tag("i", letter), question.choices[place].text], *action))

    order = question.shuffled(state.shuffle)
    view.question = lambda: about_choices(question.text, None, [question.choices[n] for n in order])
    choices = ui.tag("ol.choices", map(choice, LETTERS, order), data_key="open")
    # After Next, Tab must go on from the new question, and not from the button below its choices.
    arrive = {"data_key": question.id, "data_arrive": not view.projector, "tabindex": -1}
    right, skipped = sum(asked[q][pick].right for q, pick in picks.items()), len(asked) - len(picks)
    score = f"You got {right} of {len(asked)} right." + f" You skipped {skipped}." * (skipped > 0)
    # Another order each time round, or the choices' places would be learnt and not the ideas.
    again = to_set(state.question_set) | {"shuffle": (state.shuffle + 1) % 1000}
    text = "Start again" if last else "Next question →"
    onward = again if last else {"question": questions[place + 1].id}
    back = place > 0 and ui.changer("← Back", {"question": questions[place - 1].id})
    return ui.card(
        None,
        ui.row(_set_menu(view)),
        ui.tag("h2", f"Question {place + 1} of {len(questions)}"),
        ui.tag("div", ui.tag("p.question", question.text), **arrive),
        explained(view, question, picks.get(question.id), state.shuffle) if told else choices,
        ui.tag("div", last and told and not view.projector and ui.note(ui.tag("b", score))),
        ui.row(
            back,
            ui.changer(text, onward, style="primary" * told, data_key="next", data_onward=True),
        ),
        style="narrow",
    )


def _set_menu(view: ui.View) -> ui.Html:
    lessons = {question.lesson for question in bank().values()}
    sets = {"lecture": "The lecture’s own", "all": "Every question"}
    sets |= {address: page.title for address, page in course().items() if address in lessons}
    return ui.select(view, "question_set", "Set", sets, question="", picks=())


def explained(view: ui.View, question: Concept, picked: int | None, shuffle: int) -> ui.Content:
    def choice(place: int) -> ui.Html:
        one = question.choices[place]
        style = "right" if one.right else "wrong" if place == picked else ""
        label = f"{'✓' if one.right else '✗'} {one.text}" + " (your answer)" * (place == picked)
        return ui.tag(f"li.told.{style}", ui.tag("b", label), ui.tag("span", one.why))

    there = f"See it in the {course()[question.lesson].title} lesson"
    verdict = ui.note(ui.tag("a", there, href=view.link(question.lesson)))
    if picked is not None and question.choices[picked].right:
        verdict = ui.note("Right.", style="good")
    choices = ui.tag("ol.choices", map(choice, question.shuffled(shuffle)))
    focus = {"data_arrive": view.settings.quiz.tab == "concepts", "tabindex": -1}
    return ui.tag("div.stack", choices, verdict, data_key=f"told {question.id}", **focus)
