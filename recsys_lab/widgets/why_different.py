"""Why is my answer different?"""

from functools import partial

from recsys_core import RefusalError
from recsys_core.practice.diagnosis import Diagnosis, judge
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Worked

from ..engine.view import View
from .controls import field
from .layout import fold, note
from .markup import Content, Html, tag
from .spelling import Spelling
from .working import step_item


def why_different(view: View, result: Worked) -> Content:
    typed = view.settings.prediction.own_answer
    label, example = "Type your own number", "such as 0.554"
    box = field(view, label, typed, "type_text", "own_answer", placeholder=example)
    verdict = tag("div", typed and _verdict(result, typed), aria_live="polite")
    return view.spoiler(fold("Why is my answer different?", box, verdict, opened=bool(typed)))


def _verdict(result: Worked, typed: str) -> Content:
    try:
        verdict, text, causes = judge(result, typed)
    except RefusalError as error:
        return note(str(error), style="warn")
    if verdict == "unknown":
        text += " Check your working against each step above. Type three decimals if you have them."
    return [text and note(text, style="good" if verdict == "right" else ""), explanations(causes)]


def explanations(found: list[Diagnosis], telling: bool = True) -> Content:
    """Unless `telling`, the right value is kept back, for a student who can try again."""
    several = len(found) > 1 and note(f"{len(found)} methods give that number. Any could be yours.")
    return [several, [_explanation(one, telling) for one in found[:3]]] if found else None


def _explanation(one: Diagnosis, telling: bool) -> Html:
    parting = None
    if one.theirs:
        parting = f" It goes wrong at “{one.theirs.name}”, with {shown(one.theirs.value)}"
        right = (
            f" in place of {shown(one.ours.value)}" * telling if one.ours else ", a step too many"
        )
        parting += f"{right}."
    item = partial(step_item, meaning=False, spelling=Spelling(one.steps))
    steps = (item(step, style="parting" * (step is one.theirs)) for step in one.steps)
    return tag(
        "div.diagnosis",
        tag("p", tag("b", one.text), parting),
        [tag("p", f"Or, with the same working: {text}") for text in list(one.alike.values())[:1]],
        fold("That method’s working", tag("ol.steps", steps), style=""),
    )
