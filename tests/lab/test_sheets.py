"""Sheets and exports that hold more than ratings: averages, counts, legends and a form's notes."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys_lab.files import Choices, read_ratings
from recsys_lab.files.reading import understand
from recsys_lab.movielens import movielens
from tests.lab.surveys import WORDS, text, triples

# Invented.
RANDOM = np.random.default_rng(3)
CLASS = pd.DataFrame(
    np.where(RANDOM.random((12, 6)) < 0.7, RANDOM.integers(1, 6, (12, 6)), None),
    pd.Index(
        ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kim", "Lu"], name="Name"
    ),
    pd.Index(["Up", "Heat", "Alien", "Jaws", "Elf", "Big"], name="Film"),
)
MARKS = CLASS.astype(float)
LONG = MARKS.stack().dropna().rename("Rating")
RATED = {(user, film, r) for (user, film), r in LONG.items()}


def beside(table=CLASS, **columns):
    return table.assign(**columns).to_csv()


def below(*rows):
    return CLASS.to_csv() + text(rows)


def lines(*headings, **more):
    """One rating a line. The headings that are not in `more` are the user, item and rating."""
    own = [heading for heading in headings if heading not in more]
    return LONG.reset_index().set_axis(own, axis=1).assign(**more)[[*headings]].to_csv(index=False)


def export(*headers, notes):
    """A survey tool's own columns come first, and its header takes two lines."""
    return text(
        [*headers, *([*notes(n), name, *row] for n, (name, row) in enumerate(CLASS.iterrows()))]
    )


QUALTRICS = export(
    ["StartDate", "Progress", "Duration", "Finished", "Q1", *(f"Q2_{n}" for n in range(6))],
    ["Start Date", "Progress", "Duration", "Finished", "Name", *(f"Rate - {f}" for f in CLASS)],
    notes=lambda n: ["2026-10-03 10:00:00", 100, 200 + 7 * n, 1],
)
SURVEYMONKEY = export(
    [
        "Respondent ID",
        *["Start", "End", "Device", "Browser", "Language", "Source", "Name"],
        "Rate these",
    ],
    [*[""] * 8, *CLASS],
    notes=lambda n: [9_000 + 7 * n, "1/2/2026", "1/2/2026", "phone", "web", "en", "link"],
)
EASY = "How easy was this survey to fill in?"
MARGINS = LONG.reset_index().pivot_table("Rating", "Name", "Film", margins=True).to_csv()
ASKED = {
    "an average in another language": (
        beside(Média=MARKS.mean(axis=1).round(1)),
        {"skip": ["Média"]},
    ),
    "how many were seen": (beside(Seen=MARKS.count(axis=1)), {"skip": ["Seen"]}),
    "how many were not": (beside(Missed=6 - MARKS.count(axis=1)), {"skip": ["Missed"]}),
    "a section": (beside(Kurs=[1] * 5 + [2] * 7), {"skip": ["Kurs"]}),
    "a group before the names": (
        CLASS.reset_index().set_axis([1, 5, 3] * 4).to_csv(index_label="Gruppe"),
        {"skip": ["Gruppe"]},
    ),
    "a year of study": (beside(학년=[1, 4, 3, 2] * 3), {"skip": ["학년"]}),
    "marks out of ten": (beside(NPS=[4, 9, 10, 7, 3, 8] * 2), {"skip": ["NPS"]}),
    "a question among titles": (beside(**{EASY: [4, 2, 5] * 4}), {"skip": [EASY]}),
    "one worded unlike the rest": (
        beside(CLASS.rename(columns="How would you rate {}?".format), **{EASY: [4, 2, 5] * 4}),
        {"skip": [EASY]},
    ),
    "how many saw each": (below(["Seen by", 9, 8, 7, 10, 9, 8]), {"skip_lines": [14]}),
    "a legend at the side": (
        beside(Key=[f"{n} = {word}" for n, word in WORDS.items()] + [None] * 7),
        {"skip": ["Key"]},
    ),
    "several at once": (
        beside(Tries=1, Seconds=range(200, 260, 5)),
        {"skip": ["Tries", "Seconds"]},
    ),
    "a row of averages": (below(["Moyenne", *MARKS.mean().round(2)]), {"skip_lines": [14]}),
    "with no name": (below(["", *MARKS.mean().round(2)]), {"skip_lines": [14]}),
    "a row of years": (below(["Year", 2009, 1995, 1979, 1975, 2003, 1988]), {"skip_lines": [14]}),
    "a legend below": (below(*WORDS.items()), {"skip_lines": [14, 15, 16, 17, 18]}),
    "more below a total": (
        below(["Average", *MARKS.mean()], ["Min", *MARKS.min()], ["Max", *MARKS.max()]),
        {"skip_lines": [15, 16]},
    ),
    "a note below": (below(["Please do not edit the others' rows!"]), {"skip_lines": [14]}),
    "a key after an empty line": (below([], ["Key"]), {"skip_lines": [15]}),
    "a heading over each group": (
        CLASS.to_csv().replace("\nAna", "\nSection A\nAna").replace("\nGus", "\nSection B\nGus"),
        {"skip_lines": [9, 2]},
    ),
    "counts both ways": (
        beside(Seen=MARKS.count(axis=1)) + text([["Seen by", 9, 8, 7, 10, 9, 8]]),
        {"skip": ["Seen"], "skip_lines": [14]},
    ),
    "averages both ways": (MARGINS, {"skip": ["All"], "skip_lines": [14]}),
    "Qualtrics": (QUALTRICS, {"header": 2, "skip": ["Progress", "Duration", "Finished"]}),
    "SurveyMonkey": (SURVEYMONKEY, {"header": 2}),
    "a column that could be the items": (
        lines("Name", "Session", "Sample", "Liking", Session="Monday"),
        {"item": "Sample"},
    ),
    "notes beside a long table": (
        LONG.to_csv().replace("\nBo,", ",,1 is awful\nBo,", 1),
        {"skip": ["column 5"]},
    ),
    "notes with no heading": (beside(**{"": ["came late"] + [""] * 11}), {"skip": ["column 8"]}),
    "each name typed once": (
        LONG.reset_index()
        .assign(Name=lambda t: t.Name.mask(t.Name.duplicated()))
        .to_csv(index=False),
        {"fill_down": True},
    ),
    "sides that come after the rating": (
        LONG.reset_index()
        .set_axis(["Wer", "Was", "Stars"], axis=1)
        .assign(Kino="Odeon", Time=range(1_700_000_000, 1_700_000_000 + len(LONG)))
        .filter(["Kino", "Time", "Stars", "Wer", "Was"])
        .to_csv(index=False),
        {"user": "Wer", "item": "Was"},
    ),
    "two columns that could be the users": (
        lines("Kino", "Wer", "Film", "Stars", Kino="Odeon"),
        {"user": "Wer"},
    ),
}
UNASKED = {
    "one column with exponents": beside(Up=MARKS.Up.map("{:.1E}".format, na_action="ignore")),
    "shows in rows": CLASS.T.to_csv(index_label="TV Show"),
    "films in rows, after a genre": CLASS.T.reset_index()
    .set_axis(["Drama", "War"] * 3)
    .to_csv(index_label="Genre"),
    "a pivot with its corner a line lower": LONG.to_frame().unstack().to_csv(),
    "R's table of ratings": "user item rating\n"
    + text(((n, *cell) for n, cell in enumerate(RATED, 1)), " "),
    "a stack from pandas": lines("level_0", "level_1", "0"),
    "a genre before the rating": lines("Name", "Genre", "Pizza", "Stars", Genre="Food"),
    "an artist before the song": lines("User", "Artist", "Song", "Rating", Artist="Abba"),
    "numbered rows that nobody used": CLASS.reset_index().reindex(range(20)).to_csv(),
    "a form with one rating to a reply": lines(
        "Your name", "Which movie are you rating?", "How many stars?", "Why?", **{"Why?": ""}
    ),
    "a table lined up with spaces": MARKS.rename_axis(index=None, columns=None).to_string(),
    "a student's number under an unknown heading": beside(学籍番号=range(20230417, 20230297, -10)),
    "a question joined to each item by a full stop": CLASS.add_prefix("Valora cada peli.").to_csv(),
    "numbered rows": CLASS.reset_index().set_axis(range(1, 13)).to_csv(index_label="S.No"),
}


def reading(content, **choices):
    return understand(content.encode(), None, Choices(**choices))


@pytest.mark.parametrize("shape", ASKED)
def test_each_answer_is_offered_in_turn_and_leaves_only_the_ratings(shape):
    (content, answers), so_far = ASKED[shape], {}
    for option, answer in answers.items():
        assert answer in reading(content, **so_far).obstacle.options[option].values()
        so_far[option] = answer
    r = reading(content, **so_far).ratings
    assert (triples(r), len(r.users), len(r.items), r.scale) == (RATED, 12, 6, (1, 5))


@pytest.mark.parametrize("shape", UNASKED)
def test_these_need_no_question(shape):
    r = reading(UNASKED[shape]).ratings
    assert (triples(r), len(r.users), len(r.items)) == (RATED, 12, 6)


def test_a_row_that_is_asked_about_can_be_kept(tmp_path):
    (tmp_path / "class.csv").write_text(below(["Max", 3.2, 4.7, 1.1, 2.9, 4.4, 3.8]))
    with pytest.raises(
        ValueError, match=r'"Max" \(line 14\) has decimals.*skip_lines=\[14\] or keep_lines=\[14\]'
    ):
        read_ratings(tmp_path / "class.csv")
    with warnings.catch_warnings(action="error"):
        assert read_ratings(tmp_path / "class.csv", keep_lines=14).get("Max", "Heat") == 4.7


@pytest.mark.parametrize(
    "lined_up",
    [
        "Name  Get Out  Heat  It\nAna   4        2     5\nBo    1        3     4",
        "Name  Up  Heat  It\nAna       2     5\nBo    1   3     4",
    ],
)
def test_spaces_never_move_a_rating_under_another_film(lined_up):
    assert "Line 2 has a blank, or a heading has a space" in str(reading(lined_up).obstacle)
    assert ("anyway" in str(reading(lined_up).obstacle)) == ("Get Out" not in lined_up)
    mended = lined_up.replace("Get Out", '"Get Out"').replace("Ana       2", "Ana   ?   2")
    assert reading(mended).ratings.get("Ana", "Heat") == 2


def test_a_section_with_its_films_in_another_order_is_refused():
    content = CLASS[:6].to_csv() + CLASS.iloc[6:, ::-1].to_csv()
    assert str(reading(content).obstacle).startswith("Line 8 has the headings again")
    assert triples(reading(CLASS[:6].to_csv() + CLASS[6:].to_csv()).ratings) == RATED


def test_an_anonymous_grid_of_words_is_a_matrix():
    form = CLASS.map(WORDS.get).fillna("Not seen").set_axis(range(1, 13)).to_csv(index_label="ID")
    meanings = {word: n for n, word in WORDS.items()} | {"Not seen": None}
    assert reading(form).odd.keys() == meanings.keys()
    assert len(reading(form, values=meanings).ratings) == len(RATED)


@pytest.mark.parametrize(
    "form",
    [
        CLASS.map(WORDS.get).to_csv(index_label="Qual é o seu nome?"),
        CLASS.map(WORDS.get).reset_index().set_axis(["0 / 0"] * 12).to_csv(index_label="Score"),
    ],
    ids=["in another language", "as a quiz"],
)
def test_a_grid_of_words_needs_only_their_meanings(form):
    meanings = {word: n for n, word in WORDS.items()}
    assert reading(form).odd.keys() == meanings.keys()
    assert triples(reading(form, values=meanings).ratings) == RATED


def test_a_year_and_a_major_are_no_user_and_item():
    def form(years, majors):
        return CLASS.set_axis(pd.MultiIndex.from_arrays([years, majors], names=["Y", "M"])).to_csv()

    alike = form(["1st", "2nd"] * 6, ["Art", "Law", "Maths"] * 4)
    assert [*reading(alike).obstacle.options["skip"].values()] == [["Y", "M"]]
    r = reading(alike, skip=["Y", "M"]).ratings
    assert (r.users[0], r.items, len(r)) == ("U1", tuple(CLASS), len(RATED))
    all_different = form(["1st", "2nd", "3rd", "4th"] * 3, ["Art", "Law", "Maths"] * 4)
    assert "wide" in reading(all_different).obstacle.options["layout"].values()


def test_one_large_rating_does_not_make_counts_of_the_rest():
    r = reading(below(["Zoe", 44, 1, 2]), values={"44": 44}).ratings
    assert (r.implicit, r.get("Zoe", "Up")) == (False, 44)


def test_a_new_user_is_no_note():
    r = reading(below(["New user"], ["Zoe"])).ratings
    assert (r.users[-2:], triples(r)) == (("New user", "Zoe"), RATED)
    noted = below(["Zoe"], [], ["Blank means not seen"])
    assert reading(noted).obstacle.options["keep_lines"]['Keep "Zoe" (line 14)'] == [14]
    assert reading(noted, keep_lines=[14]).obstacle.options["skip_lines"] == {"No, skip it": [16]}
    roster = below(*([f"P{n}"] for n in range(20)), [], ["Blank means not seen"])
    assert reading(roster).obstacle.options["skip_lines"] == {"No, skip it": [35]}


@pytest.mark.parametrize(
    ("shape", "reason"),
    [
        ("an average in another language", "has decimals"),
        ("how many were seen", "a count of the other columns"),
        ("a section", "hardly changes"),
        ("marks out of ten", "has larger numbers"),
        ("a question among titles", "not headed as"),
        ("a legend below", "has words"),
        ("more below a total", "comes after a total"),
        ("a note below", "has no ratings"),
    ],
)
def test_a_question_gives_its_reason(shape, reason):
    assert reason in reading(ASKED[shape][0]).obstacle.question


@pytest.mark.parametrize("title", ["Your Name", "What About Bob?"])
@pytest.mark.parametrize("stars", [[4, 2, 5] * 4, 5])
def test_a_film_is_kept_whatever_its_title_and_however_well_it_is_liked(title, stars):
    r = reading(beside(**{title: stars})).ratings
    assert (r.items, r.get("Cy", title)) == ((*CLASS, title), 5)


def test_an_anonymous_form_need_not_name_its_users_after_their_answers():
    majors = CLASS.set_axis(["Maths", "Art"] * 6).to_csv(index_label="Major")
    assert [*reading(majors).obstacle.options["skip"].values()] == [["Major"]]
    assert reading(majors, skip=["Major"]).ratings.users[:2] == ("U1", "U2")


@pytest.mark.parametrize("heading", ["Times watched", "hours_played"])
def test_counts_are_known_by_their_heading(heading):
    assert reading(LONG.rename(heading).to_csv()).ratings.implicit


@pytest.mark.parametrize("answer", ["", "Not seen"])
def test_a_first_reply_with_no_ratings_is_no_second_header(answer):
    form = CLASS.to_csv().replace("\n", f"\nZed{f',{answer}' * 6}\n", 1).splitlines()
    rows = [f"Email,{form[0]}", *(f"p{n}@a.test,{row},{n}th" for n, row in enumerate(form[1:]))]
    content = "\n".join(rows).replace("Big", "Big,Comments", 1)
    assert triples(reading(content, values={"Not seen": None}).ratings) == RATED


def test_a_small_class_has_averages_that_look_like_ratings():
    rows = "Name,Up,Heat,It\nAna,5,1,2\nBo,4,2,2\nCy,4,5,1\nDi,3,5,5\n"
    assert reading(rows + "Snitt,4,3.25,2.5").obstacle.options["skip_lines"] == {"No, skip it": [6]}
    assert reading(rows + "Ed,4,3.25,5").ratings.get("Ed", "Heat") == 3.25


@pytest.mark.parametrize("title", ["Up {} (1999)", "Movie {}", "item_{}"])
def test_rows_that_are_named_as_items_are_items(title):
    r = reading(CLASS.set_axis(map(title.format, range(6)), axis=1).T.to_csv()).ratings
    assert (r.users, r.items[5]) == (tuple(CLASS.index), title.format(5))


@pytest.mark.parametrize(
    ("header", "more", "choices"),
    [("user,item,rating,mood", ",ok", {}), ("a,b,c", "", {"user": "a", "item": "b"})],
)
def test_ratings_that_happen_to_count_up_are_no_row_numbers(header, more, choices):
    r = reading(f"{header}\nAna,Up,1{more}\nAna,It,2{more}\nBo,Up,3{more}", **choices).ratings
    assert triples(r) == {("Ana", "Up", 1), ("Ana", "It", 2), ("Bo", "Up", 3)}


def test_with_every_column_skipped_there_is_a_message():
    asked = reading(LONG.to_csv(), layout="long", skip=["Name", "Film", "Rating"]).obstacle
    assert str(asked) == "No column is left for the users."


def test_row_numbers_are_not_taken_for_ratings():
    log = text([["Loan", "Who", "What"], *((n, u, i) for n, (u, i, _) in enumerate(RATED, 1))])
    assert triples(reading(log, user="Who", item="What").ratings) == {
        (u, i, 1) for u, i, _ in RATED
    }


def test_an_unknown_corner_says_which_side_it_was_taken_for():
    content = CLASS.T.to_csv(index_label="Pizza")
    assert reading(content).cautions == ['The names under "Pizza" are read as users.']
    assert reading(content, keep=["Ana"]).cautions == reading(content).cautions
    assert triples(reading(content, swap=True).ratings) == RATED
    assert reading(lines("Vak", "Wie", "Cijfer")).cautions == [
        'The names under "Vak" are read as users.'
    ]


@pytest.mark.parametrize("user", [None, "Last name"])
def test_first_and_last_names_make_one_user(user):
    content = "First name,Last name,Dish,Rating\nAna,Khan,Dal,5\nAna,Silva,Pho,2\nBo,,Dal,3\n"
    found = reading(content, user=user, item=user and "Dish")
    assert triples(found.ratings) == {
        ("Ana Khan", "Dal", 5),
        ("Ana Silva", "Pho", 2),
        ("Bo", "Dal", 3),
    }
    assert [*found.roles.values()] == ["user", "user", "item", "rating"]


def test_a_form_joins_names_only_where_first_names_repeat():
    form = "First name,Last name,Dal,Pho\nAna,Khan,5,1\nBo,Li,2,3\n"
    assert reading(form).ratings.users == ("Ana", "Bo")
    assert reading(form + "Ana,Silva,4,4").ratings.users == ("Ana Khan", "Bo Li", "Ana Silva")


def test_a_student_number_is_a_user():
    rows = "term,student_no,film,rating\nFA,2014,Up,1\nFA,2014,It,4\nSP,2015,Up,2\n"
    assert reading(rows).ratings.users == ("2014", "2015")


def test_ids_in_the_last_column_are_not_taken_for_ratings():
    log = text([["visitor", "event", "page"], *((n % 3, "click", f"p{n}") for n in range(12))])
    assert [*reading(log).obstacle.options["item"]] == ["event", "page"]


def test_a_log_of_loans_can_be_answered_through_to_clicks():
    loans = ((n, 20_230_000 + len(u) * ord(u[0]), i) for n, (u, i, _) in enumerate(RATED, 1))
    log = text([["Loan", "Borrower", "Title"], *loans])
    assert "long" in reading(log).obstacle.options["layout"].values()
    assert "Borrower" in reading(log, layout="long").obstacle.options["user"]
    r = reading(log, layout="long", user="Borrower").ratings
    assert (r.implicit, len(r), {*r.items}) == (True, len(RATED), {*CLASS})


def test_a_matrix_that_makes_no_sense_offers_to_be_read_line_by_line():
    content = lines("Name", "Session", "Sample", "Liking", "Mood", Session=1, Mood=3)
    asked = reading(content).obstacle
    assert "long" in asked.options["layout"].values()


def test_counts_that_look_like_slips_can_be_called_counts():
    plays = "Name,Up,Heat,It\nAna,1,2,0\nBo,0,1,14\nCy,3,0,1\nDi,1,2,1\n"
    assert [*reading(plays).obstacle.options["implicit"].values()] == [True]
    assert reading(plays, implicit=True).ratings.get("Bo", "It") == 14
    many = beside(CLASS.map(lambda r: 12 * r, "ignore"), Hit=[316, *range(11, 22)])
    assert [*reading(many).obstacle.options["implicit"].values()] == [True]


def test_a_log_with_no_numbers_has_a_header_and_is_clicks():
    log = "Borrower,Book Title,Due\nAna,Emma,1/2/2026\nAna,Dune,2/2/2026\nBo,Emma,3/2/2026\n"
    assert triples(reading(log).ratings) == {
        ("Ana", "Emma", 1),
        ("Ana", "Dune", 1),
        ("Bo", "Emma", 1),
    }
    log = "User,Item,Origin,Event\nAna,Emma,web,seen\nAna,Dune,app,seen\nBo,Emma,web,read\n"
    [clicks] = reading(log).obstacle.options["skip"].values()
    assert reading(log, skip=clicks).ratings.implicit


def test_real_classes_are_not_asked_about():
    r = movielens()
    for seed in range(200):
        random = np.random.default_rng(seed)
        users = random.choice(r.by_user.most_rated_first[:200], random.integers(5, 40), False)
        items = random.choice(r.by_item.most_rated_first[:60], random.integers(3, 15), False)
        table = pd.DataFrame(
            r.block(users, items), [f"P{u}" for u in users], [r.items[i] for i in items]
        )
        assert reading(table.to_csv()).obstacle is None


@given(st.permutations([*CLASS.index]), st.integers(8, 12), st.integers(0, 6), st.integers(1, 3))
def test_an_average_is_never_an_item_wherever_it_stands(users, count, place, decimals):
    table = CLASS.loc[users[:count]].copy()
    table.insert(place, "平均", MARKS.mean(axis=1).round(decimals))
    assert [*reading(table.to_csv()).obstacle.options["skip"].values()] == [["平均"]]
