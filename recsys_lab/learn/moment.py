"""Where one visitor stands in one scene: what is revealed, and every number that its text names."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from recsys_core import RefusalError
from recsys_core.practice import Mark, Problem, mark
from recsys_core.working.numbers import DECIMALS, percent, shown
from recsys_core.working.steps import Step, Worked

from ..engine.view import View
from ..state import links
from ..state.settings import Settings
from ..state.visitor import Visitor
from ..widgets.spelling import Spelling
from .path import Path, Stop, faults_at
from .stages import STAGES, NotReadyError, Stage

NAMED = re.compile(r"\{([^{}]+?)(?::(\d|%))?\}")


class Number(NamedTuple):
    value: float
    working: Sequence[Step] = ()

    def written(self, form: str) -> str:
        if form == "%":
            return percent(self.value)
        return f"{self.value:,.0f}" if self.value >= 1000 else shown(self.value, int(form))


class StageView(View):
    """A calculator's view of a scene's settings. The scene decides what is hidden."""

    hidden = False

    def _turn_to(self, about: Hashable) -> None:
        """A scene has one question."""


def stand_in(visitor: Visitor, stop: Stop) -> Visitor:
    """Who a scene's controls act on, so that the visitor's own settings and work stay put."""
    token = visitor.settings.learn.tried or links.encode(stop.settings)
    if visitor.stand_in is None or visitor.stand_in.token != token:
        visitor.stand_in = Visitor(token, visitor.browser, page=stop.scene.lesson)
    return visitor.stand_in


class Moment:
    def __init__(self, visitor: Visitor, path: Path, stop: Stop) -> None:
        self.visitor, self.path, self.stop, self.scene = visitor, path, stop, stop.scene
        self.state = visitor.settings.learn
        self.clicks = min(self.state.beat, self.scene.clicks)
        self.decimals = DECIMALS if self.scene.steps or self.scene.check else 2  # as steps have
        self.views: list[StageView] = []
        self._others: dict[str, Stage] = {}
        if self.scene.lesson not in STAGES:
            raise RefusalError(f"`lesson` must be one of {', '.join(STAGES)}")

    @property
    def revealed(self) -> bool:
        if goal := self.scene.change:
            return goal.above < self.number(goal.of).value < goal.below
        return self.clicks == self.scene.clicks

    @property
    def can_be_asked(self) -> bool:
        """Whether a class could answer it on their phones."""
        scene = self.scene
        wants_answer = bool(scene.ask and not scene.change and self.stage.answer is not None)
        return bool(scene.guess or scene.choose or scene.check or wants_answer)

    @cached_property
    def stage(self) -> Stage:
        scene, actor = self.scene, stand_in(self.visitor, self.stop)
        over = not scene.change and self.clicks == scene.clicks
        settings = self.path.applied(scene.then, actor.settings) if over else actor.settings
        # A scene that changes on its reveal asks about the change, so its first picture is safe.
        hidden = not (over or scene.change or (scene.then and not scene.guess))
        return self._staged(actor, settings, hidden)

    def _staged(self, actor: Visitor, settings: Settings, hidden: bool = False) -> Stage:
        view = StageView(actor, self.scene.lesson)
        view.settings = settings.changed(projector=self.visitor.settings.display.projector)
        view.hidden, view.decimals = hidden, self.decimals
        self.views.append(view)
        return STAGES[self.scene.lesson](view)

    def number(self, name: str) -> Number:
        """`value`, a step's name, `Ana on Up` or the stage's own, after any `variant.`."""
        variant, _, rest = name.partition(".")
        if variant not in ("before", *self.scene.also):
            return _number_in(self.stage, name)
        return _number_in(self._other(variant), rest)

    def _other(self, variant: str) -> Stage:
        if variant not in self._others:
            settings = self.path.applied(self.scene.also.get(variant, {}), self.stop.settings)
            self._others[variant] = self._staged(Visitor(), settings)
        return self._others[variant]

    def step(self, name: str) -> Step:
        """As the scene starts, so that `then` changes the picture and not the steps beside it."""
        steps = (self._other("before") if self.scene.then else self.stage).steps
        if step := _step_called(name, steps):
            return step
        names = ", ".join(step.name for step in steps[:12])
        raise RefusalError(f"There is no step called “{name}”. Here there are: {names}")

    @cached_property
    def spelling(self) -> Spelling:
        """Of the steps, and so of the same numbers in the text beside them."""
        return Spelling(self.stage.steps, self.views[0].spelling.decimals)

    @property
    def answer(self) -> Worked:
        if self.stage.answer is None:
            raise RefusalError("This scene works out no answer, so it cannot have a `check`")
        return self.stage.answer

    def mark(self, typed: str) -> Mark:
        final = self.answer.last_step.name
        return mark(Problem("", "", [], self.answer), {final: typed})[final]

    @property
    def part_names(self) -> Sequence[str]:
        for name in set(self.scene.show) - self.stage.parts.keys():
            raise RefusalError(f"`show` takes {', '.join(self.stage.parts)}; not “{name}”")
        return self.scene.show or list(self.stage.parts)[:2]

    def needs(self) -> Iterator[object]:
        """All that the scene names. Asking for each finds a fault before the lecture does."""
        scene = self.scene
        texts = scene.text, scene.ask, scene.after, *(beat.text for beat in scene.steps)
        yield self.part_names
        yield from (self.number(found[1]) for text in texts for found in NAMED.finditer(text))
        yield from (self.number(task.of) for task in (scene.guess, scene.change) if task)
        yield from (self.step(beat.step) for beat in scene.steps)
        yield self.path.applied(scene.then, self.stop.settings)
        yield scene.check and self.answer


def _step_called(name: str, steps: Sequence[Step]) -> Step | None:
    """An older path may say "Matrix, The", which has the same words as "The Matrix"."""

    def words(text: str) -> list[str]:
        return sorted(re.findall(r"\w+", text))

    respelt = (step for step in steps if ", " in name and words(step.name) == words(name))
    return next((step for step in steps if step.name == name), None) or next(respelt, None)


def _number_in(stage: Stage, name: str) -> Number:
    if (own := stage.numbers.get(name)) is not None:
        return Number((worked := own()).value, worked.steps) if callable(own) else Number(own)
    if stage.answer is not None and name in ("value", "raw"):
        return Number(getattr(stage.answer, name, stage.answer.value), stage.answer.steps)
    if step := _step_called(name, stage.steps):
        return Number(step.value, [*list(step.sources.values())[:4], step])
    user, _, item = name.partition(" on ")
    if (r := stage.ratings) and user in r.users and r.by_item.find(item) is not None:
        return Number(r.get(user, item))
    known = ", ".join(["value", *stage.numbers, *(step.name for step in stage.steps[:8])])
    raise RefusalError(f"There is no number called “{name}”. Here there are: {known}")


def try_out(path: Path) -> None:
    """Refuse a path with a scene that names something which its lesson does not have."""
    for stop in path.stops:
        with faults_at(stop.line, stop.source), suppress(NotReadyError):
            list(Moment(Visitor(), path, stop).needs())
