"""The controls for the conventions, and the sentence that says which are in force."""

from recsys_core.similarities import MEASURES

from ..engine.view import View
from . import controls
from .markup import Content, Html, tag


def _field(view: View) -> str:
    return "pair_measure" if view.page == "similarity" else "measure"


def measure_menu(view: View) -> Html:
    return controls.select(view, _field(view), "Measure", MEASURES)


def similarity_options(view: View) -> Content:
    """Only the options that the chosen measure has."""
    settings, measure = view.settings, view.settings[_field(view)]
    blanks = {"skip": "Skip: use shared ratings only", "zero": "Count them as 0"}
    means = {"shared": "Over the shared ratings", "all": "Over all own ratings"}
    return controls.row(
        measure != "jaccard" and controls.select(view, "missing", "Blanks", blanks),
        (measure, settings.rules.missing) == ("pearson", "skip")
        and controls.select(view, "mean", "Means", means),
    )


def power_slider(view: View) -> Html:
    wanted = view.settings[_field(view)] == "minkowski"
    return tag("div", wanted and controls.slider(view, "p", "Power p", 1, 10, 0.5))


def in_force(text: str) -> Html:
    return tag("p.in-force", tag("b", "In force: "), text)
