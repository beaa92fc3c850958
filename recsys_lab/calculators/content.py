"""Items matched to a profile: news stories by their words, or films by their genres."""

from collections.abc import Callable, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from recsys_core import Ratings, content
from recsys_core.content import Profile, Stories, Story
from recsys_core.recommendation import recommend
from recsys_core.sparse.arrays import Floats
from recsys_core.working.numbers import shown
from recsys_core.working.steps import Worked

from .. import ui
from ..charts.figure import SAYS
from ..charts.ranking import bar_chart
from ..movielens import movielens
from ..widgets.stories import word_table
from .selection import chosen_cell, well_known

TEXT = ui.text_of("content-based")
OF_VECTORS = ("vectors", "profile", "match")  # the stages that have labels as well as words


class News(NamedTuple):
    profile: Profile
    ranking: list[int]
    item: int
    title: str
    working: Worked | None  # of the chosen stage, if there are any words
    stories: Stories
    features: Sequence[str]
    word: int
    threshold: float


class Films(NamedTuple):
    profile: Profile
    ranking: list[int]
    item: int
    title: str
    working: Worked
    ratings: Ratings
    cell: tuple[int, int]


def result(view: ui.View) -> News | Films:
    found = _films(view) if view.settings.content.use_genres else _news(view)
    view.pace(found.working, about=found.title)
    return found


def _news(view: ui.View) -> News:
    state = view.settings.content
    typed = [(one.text, one.category, one.location, one.rating) for one in state.stories]
    view.tables["data"] = [("story", "category", "location", "rating"), *typed]
    threshold = state.threshold
    if threshold is None:
        threshold = content.suitable_threshold([one.text for one in state.stories], state.tf)
    rules = state.tf, state.idf, threshold if state.binary else None
    stories = Stories([Story(*one[:3]) for one in typed], *rules)
    rated = {place: one.rating for place, one in enumerate(state.stories) if one.rating}
    profile = Profile(stories.vectors, rated, (1, 5))
    ranking, story = profile.ranking(), state.story
    if story is None or story >= len(typed):
        story = [*ranking, 0][0]
    features = stories.vectors.features if state.stage in OF_VECTORS else stories.words
    word = features.index(state.word) if state.word in features else stories.top_word(story)
    title, working = "", None
    if features:
        names = {"word": features[word], "story": stories.names[story]}
        title = TEXT["stages"][state.stage]["answer"].format(**names)
        explain: dict[str, Callable[[int, int], Worked]] = {
            "counts": stories.explain_count,
            "tf": stories.weights.explain_tf,
            "idf": lambda story, word: stories.weights.explain_idf(word),
            "tfidf": stories.weights.explain,
            "vectors": stories.explain_entry,
            "profile": lambda story, word: Worked(profile.weights, (word,)),
            "match": lambda story, word: profile.explain(story),
        }
        working = explain[state.stage](story, word)
    return News(profile, ranking, story, title, working, stories, features, word, threshold)


def _films(view: ui.View) -> Films:
    view.tables["data"] = r = view.ratings if view.ratings.genres else movielens()
    cell, chosen = chosen_cell(view, r), view.settings.content.story
    best = recommend(r, r.users[cell[0]], 8, "content", min_ratings=well_known(r), fallback=False)
    profile, ranking = content.genre_profile(r, cell[0]), [one.column for one in best]
    film = chosen if chosen in ranking else [*ranking, 0][0]
    title = f"Match with {r.items[film]}"
    return Films(profile, ranking, film, title, profile.explain(film), r, cell)


def matrix(view: ui.View, found: News | Films) -> ui.Content:
    """The table of words at this stage, or of genres."""
    profile, stage = found.profile.weights.value, view.settings.content.stage
    spelt = view.spelling.shown
    if isinstance(found, Films):
        idf, vectors = content.genre_weights(found.ratings)[0].idf, found.profile.vectors

        def line(genre: int) -> list[ui.Content]:
            yours = ui.lit(spelt(profile[genre]), "profile", genre)
            its = ui.lit(spelt(vectors.table[found.item, genre]), "vectors", genre, found.item)
            return [vectors.features[genre], spelt(idf[genre]), yours, its]

        lines = map(line, np.argsort(-profile).tolist())
        return ui.grid("Genres", ["Genre", "IDF", "Profile q", "Film x"], lines, "dense")
    if not found.features or (view.hidden and stage in ("counts", "tf", "tfidf", "vectors")):
        return None
    values, last = _stage_values(view, found)
    cells = "vectors" if stage in OF_VECTORS else "words"
    chosen = found.word, None if stage == "match" else found.item
    last = None if view.hidden else last
    return word_table(found.features, found.stories.names, values, cells, chosen, last, spelt)


def _stage_values(view: ui.View, found: News) -> tuple[Floats, tuple[str, str, Floats] | None]:
    """The stories' numbers for each word at this stage, and any column beside them."""
    weights, vectors = found.stories.weights, found.stories.vectors
    idf, you = ("IDF", "idf", weights.idf), ("You", "profile", found.profile.weights.value)
    return {
        "counts": (weights.counts, None),
        "tf": (weights.tf, None),
        "idf": (weights.counts, idf),
        "tfidf": (weights.value, idf),
        "vectors": (vectors.table, None),
    }.get(view.settings.content.stage, (vectors.table, you))


def picture(view: ui.View, found: News | Films) -> ui.Content:
    """The ranking or, at an earlier stage, one story's words or the profile's."""
    stage, names = view.settings.content.stage, found.profile.vectors.items
    spelt, matches = view.spelling.shown, found.profile.match
    if isinstance(found, Films) or stage == "match" or not found.features:
        ranking = sorted(found.ranking) if view.hidden else found.ranking
        bars = {names[item]: nan if view.hidden else matches.value[item] for item in ranking}
        words = "The ranking", SAYS["ranking"], "Cosine with the profile"
        return ui.figure(view, bar_chart(*words, bars, names[found.item], spelt))
    table, last = _stage_values(view, found)
    values = last[2] if last and stage in ("idf", "profile") else table[found.item]
    used = values if stage in OF_VECTORS else found.stories.weights.counts[found.item]
    places = sorted({found.word, *np.flatnonzero(used).tolist()})
    places = places if view.hidden else sorted(places, key=lambda word: -abs(values[word]))
    bars = {found.features[word]: values[word] for word in places}
    chosen, about = found.features[found.word], TEXT["stages"][stage]
    bars |= {chosen: nan} if view.hidden else {}
    title = about["picture"].format(story=names[found.item])
    return ui.figure(view, bar_chart(title, SAYS["words"], about["unit"], bars, chosen, spelt))


def more_pictures(view: ui.View, found: News | Films) -> ui.Content:
    """The suggestions, and the features that earned each its place."""
    profile, title, among, stage = found.profile, "Suggestions for you", "", {"stage": "match"}
    if isinstance(found, Films):
        title, stage = f"Suggestions for {found.ratings.by_user.name(found.cell[0])}", {}
        among = ui.small(TEXT["well_known"].format(least=well_known(found.ratings)))

    def line(item: int) -> list[ui.Content]:
        name, earners = profile.vectors.items[item], ", ".join(profile.earners(item)) or "–"
        choose = ui.inline(name, {"story": item, **stage}, pressed=item == found.item)
        return [choose, view.spelling.shown(profile.match.value[item]), ui.tag("bdi", earners)]

    head = ["Item", "Cosine", "Earned by"]
    table = ui.grid(title, head, map(line, found.ranking), "wordy.suggestions")
    nothing = ui.note(profile.reason or TEXT["no_suggestions"])
    return view.spoiler(ui.card(title, table if found.ranking else nothing, among))


def answer(view: ui.View, found: News | Films) -> ui.Content:
    if found.working is None:
        return ui.note("There are no words yet. Write a story.")
    meaning = TEXT["stages"][view.settings.content.stage]["meaning"]
    meaning = "A film’s genres are its words." if isinstance(found, Films) else meaning
    return ui.answer(view, found.title, found.working.value, found.working.reason or meaning)


def steps(view: ui.View, found: News | Films) -> ui.Content:
    state, rules = view.settings.content, TEXT["by_genre"]
    if isinstance(found, News):
        ones = f"1 where TF-IDF reaches {shown(found.threshold)}"
        rules = f"TF: {TEXT['tf'][state.tf].lower()}. IDF: {TEXT['idf'][state.idf]}. "
        rules += f"Vectors: {ones if state.binary else 'the TF-IDF weights'}."
    return [ui.in_force(rules), ui.paced_steps(view)]
