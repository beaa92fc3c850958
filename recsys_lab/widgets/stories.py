"""The story editor, and the table of words at each stage."""

from collections.abc import Callable, Sequence

import numpy as np

from recsys_core.sparse.arrays import Floats, best_first

from ..engine.view import View
from ..state.settings import LONGEST_STORY, MOST_STORIES, RatedStory
from .controls import button, fault, menu, text_box
from .layout import small
from .markup import Content, Html, tag
from .mathml import cell_key
from .ratings_card import edit_buttons
from .tables import button_cell, lit, scrolling, table

MOST_WORDS = 80
_RATINGS = [(None, "Not rated"), *((stars, f"{stars} ★") for stars in range(1, 6))]


def story_editor(view: View) -> Content:
    stories = view.settings.content.stories
    alone = len(stories) == 1

    def entry(place: int, story: RatedStory) -> Html:
        name = f"S{place + 1}"

        def box(part: str, longest: int = 30, element: str = "input") -> tuple[Html, str]:
            look = {"aria_label": f"{name} {part}", "placeholder": part.title(), "dir": "auto"}
            asked = getattr(story, part), "edit_story", place, part
            return text_box(view, *asked, element=element, maxlength=longest, **look)

        boxes = box("text", LONGEST_STORY, "textarea"), box("category"), box("location")
        (text, *labels), reasons = zip(*boxes, strict=True)
        asked = story.rating, "edit_story", place, "rating"
        rating = menu(_RATINGS, *asked, aria_label=f"Your rating of {name}")
        remove = button("×", "remove_story", place, label=f"Remove {name}", disabled=alone)
        facts = tag("div.facts", labels, lit(rating, "rated", place, element="span"), remove)
        return tag("div.story", tag("b", name), text, facts, map(fault, reasons))

    entries = [entry(*pair) for pair in enumerate(stories)]
    more = button("+ Story", "add_story", disabled=len(stories) == MOST_STORIES)
    return [entries, edit_buttons(view, "stories", more)]


def word_table(
    words: Sequence[str],
    names: Sequence[str],
    values: Floats,
    cells: str,
    chosen: tuple[int, int | None],
    last: tuple[str, str, Floats] | None,
    spelt: Callable[[float], str],
) -> Content:
    """Words down, stories across. `last` is one more column: its heading, cell name and values."""
    weight = np.abs(values).sum(axis=0) + 1e6 * (np.arange(len(words)) == chosen[0])
    order = sorted(best_first(weight, MOST_WORDS).tolist())
    opens = {"stage": "profile"} if chosen[1] is None else {}  # a match is not about one word
    texts = {value: spelt(value) for value in np.unique(values).tolist()}

    def cell(word: int, story: int, value: float) -> Html:
        changes = {"word": words[word], "story": story, **opens}
        place = f'data-cell="{cell_key(cells, word, story)}"'
        inner = 'tabindex="-1"' + ' class="zero"' * (not value)
        return button_cell(texts[value], changes, (word, story) == chosen, place, inner)

    def line(word: int) -> list[Content]:
        cells = [cell(word, story, value) for story, value in enumerate(values[:, word].tolist())]
        cells += [lit(spelt(last[2][word]), last[1], word, element="td.last")] if last else []
        return [words[word], *cells]

    body = table("words", ["", *names, *(last[:1] if last else ())], map(line, order))
    cut = f"The {MOST_WORDS} weightiest of {len(words):,}. The menu has them all."
    return [scrolling("Words by story", body, style="tall"), len(words) > MOST_WORDS and small(cut)]
