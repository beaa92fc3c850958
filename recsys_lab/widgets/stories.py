"""The story editor, and the table of words at each stage."""

from collections.abc import Sequence

import numpy as np

from recsys_core.sparse.arrays import Floats, best_first
from recsys_core.working.numbers import shown

from ..engine.view import View
from ..state.settings import LONGEST_STORY, MOST_STORIES, Story
from . import controls
from .layout import card, scrolling, small
from .markup import Content, Html, tag
from .mathml import cell_key
from .ratings_card import edit_buttons

MOST_WORDS = 80
_RATINGS = [(None, "Not rated"), *((stars, f"{stars} ★") for stars in range(1, 6))]


def story_editor(view: View) -> Html:
    stories = view.settings.content.stories

    def entry(place: int, story: Story) -> Html:
        name = f"S{place + 1}"
        boxes = [
            controls.text_box(
                view,
                getattr(story, part),
                "edit_story",
                place,
                part,
                element=element,
                aria_label=f"{name} {part}",
                placeholder=part.title(),
                maxlength=longest,
                dir="auto",
            )
            for part, element, longest in (
                ("text", "textarea", LONGEST_STORY),
                ("category", "input", 30),
                ("location", "input", 30),
            )
        ]
        rating = controls.menu(
            _RATINGS,
            story.rating,
            "edit_story",
            place,
            "rating",
            aria_label=f"Your rating of {name}",
        )
        remove = controls.button(
            "×", "remove_story", place, label=f"Remove {name}", disabled=len(stories) == 1
        )
        return tag(
            "div.story",
            tag("b", name),
            boxes[0][0],
            tag(
                "div.facts",
                boxes[1][0],
                boxes[2][0],
                tag("span", rating, data_cell=cell_key("rated", place, 0)),
                remove,
            ),
            [controls.fault(reason) for _, reason in boxes if reason],
        )

    more = controls.button("+ Story", "add_story", disabled=len(stories) == MOST_STORIES)
    return card(
        "Invented news stories: rate or rewrite them",
        [entry(*pair) for pair in enumerate(stories)],
        edit_buttons(view, "stories", more),
    )


def word_table(
    words: Sequence[str],
    names: Sequence[str],
    values: Floats,
    cells: str,
    chosen: tuple[int, int | None],
    last: tuple[str, str, Floats] | None = None,
) -> Content:
    """Words down, stories across. `last` is one more column: its heading, cell name and values."""
    order = np.arange(len(words))
    if len(words) > MOST_WORDS:
        order = np.sort(
            best_first(np.abs(values).sum(axis=0) + 1e6 * (order == chosen[0]), MOST_WORDS)
        )
    opens = {"stage": "profile"} if chosen[1] is None else {}  # a match is not about one word
    texts = {value: shown(value, 2) for value in np.unique(values).tolist()}

    def cell(word: int, story: int, value: float) -> Html:
        changes = {"word": words[word], "story": story, **opens}
        place = f'data-cell="{cell_key(cells, word, story)}"'
        inner = 'tabindex="-1"' + ' class="zero"' * (not value)
        return controls.grid_cell(texts[value], changes, (word, story) == chosen, place, inner)

    def line(word: int) -> Html:
        return tag(
            "tr",
            tag("th", words[word], scope="row", dir="auto"),
            [cell(word, story, value) for story, value in enumerate(values[:, word].tolist())],
            tag("td.last", shown(last[2][word], 2), data_cell=cell_key(last[1], word, 0))
            if last
            else None,
        )

    head = tag(
        "tr",
        tag("td"),
        (tag("th", name, scope="col") for name in [*names, *(last[:1] if last else ())]),
    )
    table = tag("table.live.words", tag("thead", head), tag("tbody", map(line, order.tolist())))
    return [
        scrolling("Words by story", table, style="tall"),
        len(words) > MOST_WORDS
        and small(f"The {MOST_WORDS} weightiest of {len(words):,}. The menu has them all."),
    ]
