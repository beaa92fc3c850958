"""What the class answered: as a picture for the projector, and as a report."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from recsys_core.working.numbers import percent

from ..charts.figure import INK, NEIGHBOUR, OTHER, TARGET, Chart, axis, chart, dots, line
from ..exports import Line
from . import rooms
from .question import LETTERS, Question

BINS, TALLEST = 48, 14


def causes(question: Question, answers: Sequence[str]) -> list[tuple[str, bool, int]]:
    """Each verdict, whether it is right, and its count: choices in order, else commonest first."""
    counts = Counter[tuple[str, bool]]()
    for letter, one in zip(LETTERS, question.choices, strict=False):
        counts[f"{letter}. {one.text}", one.right] = 0
    for typed, count in Counter(answers).items():
        right, cause, _ = question.verdict(typed)
        counts[cause or ("Right." if right else "Other numbers and guesses."), right] += count
    ordered = counts.items() if question.choices else counts.most_common()
    return [(cause, right, count) for (cause, right), count in ordered]


def guesses_chart(
    question: Question, answers_by_round: Sequence[Sequence[str]], marks: Sequence[str]
) -> Chart:
    """A dot for each guess, piled up along the scale. `marks` are the causes to number."""
    low, high = question.scale
    at = {text: value for value, text in reversed(question.slips)}
    spots = [
        at[cause]
        for cause in marks
        if cause in at and abs(at[cause] - question.value) < 2 * (high - low)
    ]
    low, high = min([low, *spots]), max([high, *spots])
    width, traces = (high - low) / BINS or 1, []
    for row, answers in enumerate(answers_by_round):
        values = np.clip([question.read(typed) for typed in answers], low, high)
        bins = np.sort(np.rint((values - low) / width))
        height = np.arange(len(bins)) - np.searchsorted(bins, bins)
        up = (height + 0.7) / max(height.max(initial=0) + 1.5, TALLEST / len(answers_by_round))
        colour, symbol = (
            (NEIGHBOUR, "circle") if row + 1 == len(answers_by_round) else (OTHER, "diamond")
        )
        traces.append(
            dots(low + bins * width, up * 0.85 - row, colour, 13, symbol, hoverinfo="skip")
        )
    floor, truth = 1 - len(answers_by_round), f"<b>{question.written(question.value)}</b>"
    traces.append(
        line(
            [question.value] * 2,
            [floor, 1],
            TARGET,
            3,
            "dash",
            mode="lines+text",
            text=["", truth],
            textposition="top center",
        )
    )
    numbered = [
        (at[cause], f"<b>({place})</b>")
        for place, cause in enumerate(marks, 1)
        if at.get(cause) in spots
    ]
    traces.append(
        dots(
            [x for x, _ in numbered],
            [0.86] * len(numbered),
            INK,
            7,
            "triangle-down",
            text=[text for _, text in numbered],
        )
    )
    rows = {"tickvals": [0, -1], "ticktext": ["First", "Second"] if floor else ["", ""]}
    across = axis(
        range=[low - 2 * width, high + 2 * width],
        zeroline=False,
        tickformat=".0%" if question.is_share else "",
    )
    up_axis = axis(range=[floor, 1.15], zeroline=False) | rows
    sentence = "Each dot is one answer, and the dashed line is the truth. Outliers sit at the ends."
    return chart(
        "guesses",
        "The class’s answers",
        sentence,
        traces,
        across,
        up_axis,
        left=60 if floor else 14,
    )


def report(room: rooms.Room) -> list[Line]:
    """A line for each verdict on each question. The question that is still open is left out."""
    asked = rooms.rounds(room)
    if asked and not asked[0].revealed:
        asked = [one for one in asked if one.question != asked[0].question or one.revealed]
    lines: list[Line] = [("question", "round", "verdict", "right", "students", "share")]
    for question, rounds in groupby(reversed(asked), lambda one: one.question):
        for number, one in enumerate(rounds, 1):
            answers = rooms.answers(one.id)
            lines += [
                (
                    question.title,
                    number,
                    cause,
                    "yes" if right else "no",
                    count,
                    percent(count / len(answers), 0),
                )
                for cause, right, count in causes(question, answers)
                if count
            ]
    return lines
