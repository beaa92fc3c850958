"""The controls for the conventions, and the sentence that says which are in force."""

from recsys_core.similarities import MEASURES

from ..engine.view import View
from ..state.settings import MOST_DAMPING
from .controls import row, select, slider
from .markup import Content, Html, tag


def measure_menu(view: View, name: str = "measure") -> Html:
    return select(view, name, "Measure", {key: one.title for key, one in MEASURES.items()})


def similarity_options(view: View, name: str = "measure") -> Content:
    """Only the options that the chosen measure has."""
    options, skipping = MEASURES[view.settings[name]].options, view.settings.rules.missing == "skip"
    blanks = {"skip": "Skip: use shared ratings only", "zero": "Count them as 0"}
    means = {"shared": "Over the shared ratings", "all": "Over all own ratings"}
    return row(
        "missing" in options and select(view, "missing", "Blanks", blanks),
        "mean" in options and skipping and select(view, "mean", "Means", means),
    )


def power_slider(view: View, name: str = "measure") -> Html:
    wanted = "p" in MEASURES[view.settings[name]].options
    return tag("div", wanted and slider(view, "p", "Power p", 1, 10, 0.5))


def damping_slider(view: View) -> Content:
    return slider(view, "damping", "Damping, β", 0, MOST_DAMPING)
