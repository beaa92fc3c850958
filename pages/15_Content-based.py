"""Match an item’s words to your taste."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from recsys_core.content import Profile, Stories, Story, genre_weights, suitable_threshold
from recsys_core.recommendation import genre_profile, recommend
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Worked
from recsys_lab.calculators.selection import chosen_cell, well_known
from recsys_lab.charts.ranking import bar_chart
from recsys_lab.engine.bridge import calculator
from recsys_lab.engine.view import View
from recsys_lab.movielens import movielens
from recsys_lab.state.settings import defaults
from recsys_lab.widgets import controls, conventions
from recsys_lab.widgets.layout import card, columns, fold, grid, note, presets, small
from recsys_lab.widgets.markup import Content, tag
from recsys_lab.widgets.mathml import cell_key
from recsys_lab.widgets.parts import figure
from recsys_lab.widgets.picker import picker
from recsys_lab.widgets.ratings_card import data_button
from recsys_lab.widgets.stories import story_editor, word_table
from recsys_lab.widgets.working import answer, paced_steps

_OPENING = defaults("use_genres", "stage", "story", "word", "tf", "idf", "binary", "threshold")
TRIES: dict[str, dict[str, Any]] = {
    "Walk from the words": _OPENING | {"stage": "counts"},
    "What about “the”?": _OPENING | {"stage": "tfidf", "word": "the"},
    "Films, by their genres": {"use_genres": True, "story": None},
}
STAGES = {
    "counts": ("1 Counts", "Split each story into words, and count them."),
    "tf": ("2 TF", "Term frequency: how much this story uses the word."),
    "idf": ("3 IDF", "Inverse document frequency: how rare the word is. Each story is a document."),
    "tfidf": (
        "4 TF-IDF",
        "Multiply the two. The words that matter are frequent here and rare elsewhere.",
    ),
    "vectors": (
        "5 Vectors",
        "A story’s vector is its list of features: words, category and location.",
    ),
    "profile": (
        "6 Profile",
        "Your profile adds the vectors you liked, and takes away those you did not.",
    ),
    "match": ("7 Match", "Rank the unrated stories by their cosine with your profile."),
}
TF = {"raw": "The count", "relative": "Count ÷ words in the story", "log": "1 + log₁₀ of the count"}
IDF = {"plain": "ln(N/df)", "smooth": "Smoothed, as in scikit-learn", "none": "None"}
NOT_ITEM_BASED = card(
    "This is not item-based filtering",
    tag(
        "p",
        "Both suggest items like those you liked. Item-based filtering calls two items alike when "
        "the same people rate them alike, and never looks inside them. Content-based looks only "
        "inside them. So it can suggest a story that nobody has rated yet.",
    ),
)


def lesson(view: View) -> Content:
    return [presets(view, TRIES), _films(view) if view.settings.content.use_genres else _news(view)]


def _news(view: View) -> Content:
    state = view.settings.content
    threshold = state.threshold
    if threshold is None:
        threshold = suitable_threshold([story.text for story in state.stories], state.tf)
    stories = Stories(
        [Story(story.text, story.category, story.location) for story in state.stories],
        *(state.tf, state.idf, threshold if state.binary else None),
    )
    rated = {place: story.rating for place, story in enumerate(state.stories) if story.rating}
    profile = Profile(stories.vectors, rated, (1, 5))
    ranking = profile.ranking()
    story = (
        state.story
        if state.story is not None and state.story < len(stories.names)
        else [*ranking, 0][0]
    )
    features = (
        stories.vectors.features
        if state.stage in ("vectors", "profile", "match")
        else stories.words
    )
    word = features.index(state.word) if state.word in features else stories.top_word(story)

    title, result = _stage_result(view, stories, profile, story, word) if features else ("", None)
    view.pace(result, about=title)
    view.tables["data"] = [
        ("story", "category", "location", "rating"),
        *((one.text, one.category, one.location, one.rating) for one in state.stories),
    ]
    options = [
        controls.row(
            controls.select(view, "tf", "TF", TF),
            controls.select(view, "idf", "IDF", IDF),
            controls.select(
                view,
                "binary",
                "A word’s entry",
                {True: "1 or 0, by a threshold", False: "Its TF-IDF"},
            ),
            state.binary and controls.number(view, "threshold", "Threshold", shown(threshold)),
        )
    ]
    entries = f"1 where TF-IDF reaches {shown(threshold)}" if state.binary else "the TF-IDF weights"
    working = [
        controls.tabs(view, "stage", {stage: text[0] for stage, text in STAGES.items()}, "Stages"),
        answer(view, title, result.value, result.reason or STAGES[state.stage][1])
        if result
        else note("There are no words yet. Write a story."),
        conventions.in_force(
            f"TF: {TF[state.tf].lower()}. IDF: {IDF[state.idf]}. Vectors: {entries}."
        ),
        paced_steps(view),
        fold("More options", options, style="rare"),
    ]
    plots = [
        view.spoiler(_suggestions(view, profile, ranking, story, "Suggestions for you")),
        features and _table(view, stories, profile, features, story, word),
        _ranking(view, profile, ranking),
    ]
    if state.stage != "match":  # the table is what the earlier stages are about
        plots[:2] = plots[1], plots[0]
    return columns([story_editor(view), NOT_ITEM_BASED], working, plots, "plots-first")


def _stage_result(
    view: View, stories: Stories, profile: Profile, story: int, word: int
) -> tuple[str, Worked]:
    stage, name = view.settings.content.stage, stories.names[story]
    if stage == "match":
        return f"Match with {name}", profile.explain(story)
    feature = f"“{stories.vectors.features[word]}”"
    if stage == "profile":
        return f"{feature} in your profile", Worked(profile.weights, (word,))
    if stage == "vectors":
        return f"{feature} in {name}’s vector", stories.explain_entry(story, word)
    if stage == "idf":
        return f"IDF of {feature}", stories.weights.explain_idf(word)
    what = {"counts": "Count", "tf": "TF", "tfidf": "TF-IDF"}[stage]
    explain = {
        "counts": stories.explain_count,
        "tf": stories.weights.explain_tf,
        "tfidf": stories.weights.explain,
    }
    return f"{what} of {feature} in {name}", explain[stage](story, word)


def _table(
    view: View, stories: Stories, profile: Profile, features: Sequence[str], story: int, word: int
) -> Content:
    stage, weights = view.settings.content.stage, stories.weights
    by_stage = {
        "counts": weights.counts,
        "tf": weights.tf,
        "idf": weights.counts,
        "tfidf": weights.value,
    }
    values = by_stage.get(stage, stories.vectors.table)
    last = None
    if stage in ("idf", "tfidf"):
        last = ("IDF", "idf", weights.idf)
    elif stage in ("profile", "match"):
        last = ("You", "profile", profile.weights.value)
    title = {"counts": "Counts", "tf": "TF", "idf": "Counts, and IDF", "tfidf": "TF-IDF"}.get(
        stage, "Vectors"
    )
    cells = "words" if stage in by_stage else "vectors"
    chosen = (word, None if stage == "match" else story)
    table = word_table(
        features, stories.names, values, cells, chosen, None if view.hidden else last
    )
    menus = controls.row(
        controls.labelled(
            "Word", controls.menu(((f, f) for f in features), features[word], "choose", "word")
        ),
        controls.labelled(
            "Story", controls.menu(enumerate(stories.names), story, "choose", "story")
        ),
    )
    given_away = stage in ("counts", "tf", "tfidf", "vectors") and view.hidden
    return card(f"{title}: pick any cell", None if given_away else table, menus)


def _ranking(view: View, profile: Profile, ranking: list[int]) -> Content:
    names, matches = [profile.vectors.items[i] for i in ranking], profile.match.value[ranking]
    return not view.hidden and figure(
        view, bar_chart(names, matches.tolist(), "Cosine with the profile")
    )


def _suggestions(
    view: View, profile: Profile, ranking: list[int], chosen: int, title: str
) -> Content:
    names, matches = profile.vectors.items, profile.match.value
    opens = "match" if not view.settings.content.use_genres else view.settings.content.stage
    rows = [
        [
            controls.changer(
                tag("bdi", names[item]),
                {"story": item, "stage": opens},
                style="plain",
                pressed=item == chosen,
            ),
            shown(matches[item]),
            tag("bdi", ", ".join(profile.earners(item)) or "–"),
        ]
        for item in ranking
    ]
    nothing = (
        profile.reason
        or "There is no unrated story with any features. Add one, or lower the threshold."
    )
    return card(
        title,
        grid(title, ["Item", "Cosine", "Earned by"], rows, "wordy.suggestions")
        if rows
        else note(nothing),
    )


def _films(view: View) -> Content:
    r, name = (view.ratings, view.data_name) if view.ratings.genres else (movielens(), "MovieLens")
    user, item = chosen_cell(view, r)
    profile, least = genre_profile(r, user), well_known(r)
    ranking = [
        one.column
        for one in recommend(r, r.users[user], 8, "content", min_ratings=least, fallback=False)
    ]
    film = (
        view.settings.content.story if view.settings.content.story in ranking else [*ranking, 0][0]
    )
    result, idf = profile.explain(film), genre_weights(r)[0].idf
    view.pace(result, about=film)
    view.tables["data"] = r
    weights, vector = profile.weights.value, profile.vectors.table[film]
    genres = [
        [
            profile.vectors.features[f],
            shown(idf[f], 2),
            tag("span", shown(weights[f], 2), data_cell=cell_key("profile", f, 0)),
            tag("span", shown(vector[f], 2), data_cell=cell_key("vectors", f, film)),
        ]
        for f in np.argsort(-weights).tolist()
    ]
    inputs = card(
        None,
        data_button(view, name),
        picker(view, "User", r, r.by_user, user, lambda row: {"cell": (row, item), "story": None}),
        grid("Genres", ["Genre", "IDF", "Profile q", "Film x"], genres, "dense"),
        controls.row(controls.changer("Back to the stories", {"use_genres": False, "story": None})),
    )
    working = [
        answer(
            view,
            f"Match with {r.items[film]}",
            result.value,
            result.reason or "A film’s genres are its words.",
        ),
        conventions.in_force("Each genre weighs its IDF, ln(N/df), so a rare genre says more."),
        paced_steps(view),
    ]
    plots = view.spoiler(
        _suggestions(view, profile, ranking, film, f"Suggestions for {r.by_user.name(user)}"),
        small(
            f"Among films with {least} or more ratings. Of films with the same genres, the "
            "better known comes first."
        ),
        _ranking(view, profile, ranking),
    )
    return columns([inputs, NOT_ITEM_BASED], working, plots)


with st.container(key="heading", horizontal=True):
    st.title("Content-based", anchor=False, width="content")
    st.caption(
        "Describe each story by the words that make it stand out. Add up the stories you rated to "
        "make your profile. Then suggest the stories that match it."
    )
calculator(lesson)
