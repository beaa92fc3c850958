"""Match an item’s words to your taste."""

import streamlit as st

from recsys_core.working.numbers import shown
from recsys_lab import ui
from recsys_lab.calculators import content
from recsys_lab.widgets.stories import story_editor

TEXT = ui.text_of("content-based")
NOT_ITEM_BASED = ui.card("This is not item-based filtering", ui.tag("p", TEXT["not_item_based"]))


def lesson(view: ui.View) -> ui.Content:
    found = content.result(view)
    body = news(view, found) if isinstance(found, content.News) else films(view, found)
    return [ui.presets(view), body]


def news(view: ui.View, found: content.News) -> ui.Content:
    state, stages = view.settings.content, TEXT["stages"]
    entries = {True: "1 or 0, by a threshold", False: "Its TF-IDF"}
    options = ui.row(
        ui.select(view, "tf", "TF", TEXT["tf"]),
        ui.select(view, "idf", "IDF", TEXT["idf"]),
        ui.select(view, "binary", "A word’s entry", entries),
        state.binary and ui.number(view, "threshold", "Threshold", shown(found.threshold)),
    )
    tabs = ui.tabs(view, "stage", {name: stage["tab"] for name, stage in stages.items()}, "Stages")
    picture = [tabs, content.picture(view, found), found.features and words(view, found)]
    inputs = ui.inputs(
        ui.titled("Rate or rewrite these invented stories"), None, story_editor(view)
    )
    steps = [content.steps(view, found), ui.fold("More options", options)]
    more = [content.more_pictures(view, found), NOT_ITEM_BASED]
    return ui.desk(picture, inputs, content.answer(view, found), steps, more)


def words(view: ui.View, found: content.News) -> ui.Content:
    features, title = found.features, TEXT["stages"][view.settings.content.stage]["table"]
    word = ui.select(view, "word", "Word", {one: one for one in features}, features[found.word])
    story = ui.select(view, "story", "Story", dict(enumerate(found.stories.names)), found.item)
    top = ui.row(ui.tag("h2", title), word, story, style="above")
    return ui.in_view(ui.card(None, top, content.matrix(view, found)))


def films(view: ui.View, found: content.Films) -> ui.Content:
    r, (user, item) = found.ratings, found.cell
    inputs = ui.inputs(
        ui.data_button(view, None if r is view.ratings else "MovieLens"),
        None,
        ui.picker(view, "User", r, r.by_user, user, lambda u: {"cell": (u, item), "story": None}),
        content.matrix(view, found),
        ui.row(ui.changer("Back to the stories", {"use_genres": False, "story": None})),
    )
    working = content.answer(view, found), content.steps(view, found)
    more = [content.more_pictures(view, found), NOT_ITEM_BASED]
    return ui.desk(content.picture(view, found), inputs, *working, more)


with st.container(key="heading", horizontal=True):
    st.title("Content-based", anchor=False, width="content")
    st.caption(TEXT["intro"])
ui.calculator(lesson)
