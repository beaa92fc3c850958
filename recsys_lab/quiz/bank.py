"""The concept questions, read from a file that an instructor can edit."""

import os
import tomllib
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from recsys_core import RefusalError

from ..engine.course import course
from ..paths import ASSETS

VARIABLE = "RECSYS_LAB_QUESTIONS"
Text = Annotated[str, Meta(min_length=1)]


class Choice(Struct, frozen=True, forbid_unknown_fields=True):
    text: Text
    why: Text
    right: bool = False


class Concept(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(min_length=1, max_length=100)]
    lesson: str
    text: Text
    choices: Annotated[tuple[Choice, ...], Meta(min_length=2)]
    lecture: bool = False  # whether it is one of the lecture's own
    edition: int = 1  # mock exams of an earlier edition leave it out

    def __post_init__(self) -> None:
        if self.lesson not in course():
            lessons = ", ".join(filter(None, course()))
            raise RefusalError(f'lesson "{self.lesson}" is not one of {lessons}')
        if (right := sum(choice.right for choice in self.choices)) != 1:
            raise RefusalError(f"exactly one choice must have right = true, not {right}")
        if len({choice.text for choice in self.choices}) < len(self.choices):
            raise RefusalError("two choices have the same text")

    @property
    def topic(self) -> str:
        return f"concepts:{self.lesson}"

    def shuffled(self, seed: int) -> list[int]:
        return Random(f"{self.id} {seed}").sample(range(len(self.choices)), len(self.choices))


def bank() -> dict[str, Concept]:
    """The questions by id. An edit to the file shows at once."""
    path = Path(os.environ.get(VARIABLE) or ASSETS / "questions.toml")
    try:
        return _load(path, path.stat().st_mtime_ns)
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RefusalError(f"The question file {path.name} cannot be read: {reason}.") from None


@lru_cache(maxsize=1)
def _load(path: Path, changed: int) -> dict[str, Concept]:
    entries: Any = tomllib.loads(path.read_text("utf-8-sig")).get("question")
    if not entries or not isinstance(entries, list):
        raise RefusalError(f"{path.name} has no [[question]] entries.")
    questions: dict[str, Concept] = {}
    for number, entry in enumerate(entries, 1):
        name = f' ("{entry["id"]}")' if isinstance(entry, dict) and "id" in entry else ""
        try:
            question = msgspec.convert(entry, Concept)
            if question.id in questions:
                raise RefusalError("an earlier question has the same id")
        except (msgspec.ValidationError, ValueError) as error:
            raise RefusalError(f"{path.name}, question {number}{name}: {error}.") from None
        questions[question.id] = question
    return questions


def question_set(name: str) -> list[Concept]:
    """ "lecture", "all", or a lesson's address. A set with no questions gives them all."""
    chosen = [q for q in bank().values() if (q.lecture if name == "lecture" else q.lesson == name)]
    return chosen or list(bank().values())
