"""The controls that play a run in the browser."""

from ..calculators.training import Training
from .markup import Html, tag


def player_bar(training: Training, frame: int) -> Html:
    steps, last = training.timeline.steps, len(training.timeline.steps) - 1

    def button(text: str, move: str) -> Html:
        label = f"Step {move}"
        return tag("button", text, type="button", data_play=move, aria_label=label, title=label)

    words = tag("span.to-play", "▶ Play"), tag("span.to-pause", "❚❚ Pause")
    track = {"type": "range", "min": 0, "max": last, "value": frame}
    now = tag("b", str(steps[frame]), data_live="step")
    return tag(
        "div.player",
        tag("button.primary", words, type="button", data_play="toggle"),
        button("−1" if steps[-1] == last else "◀", "back"),
        button("+1" if steps[-1] == last else "▶", "forward"),
        tag("input", **track, data_scrub=True, aria_label="Step of the run"),
        tag("label.check", tag("input", type="checkbox", data_slow=True), "Slow"),
        tag("span.count", "Step ", now, f" of {steps[-1]}"),
    )
