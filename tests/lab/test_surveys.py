"""What the reader takes by itself, what it asks about, and the option that settles each."""

import re
from pathlib import Path

import pytest

from recsys_lab.files import Choices, read_ratings
from recsys_lab.files.cells import rating_in, without_question
from recsys_lab.files.reading import understand
from tests.lab.surveys import (
    CELLS,
    FILMS,
    QUESTION,
    RATED,
    WIDE,
    WORDS,
    google_form,
    microsoft_form,
    text,
    triples,
    wide,
    workbook,
    zipped,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HERE = Path(__file__).parent
HEADER = ("user", "item", "rating")
LONG = text([HEADER, *RATED])
PRICES = [["Item", "Brand", "Rank", "Price"]]
PRICES += [[film, "Studio", n + 1, 9.99 + 20 * n] for n, film in enumerate(FILMS)]
ONES = [WIDE[0], *([row[0], 1, 1, 1, 2] for row in WIDE[1:])]
COMMENTED = text([(*HEADER, "comment"), *((*cell, "ok") for cell in RATED)])
STRAY_QUOTE = COMMENTED.replace("Bo,Up,4,ok", 'Bo,Up,4,"great')


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content, **choices):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_ratings(tmp_path / "file", **choices)

    return saved_and_read


UNASKED = {
    "id first": text(
        [("id", "movie", "watcher_name", "rating")]
        + [(n, film, user, r) for n, (user, film, r) in enumerate(RATED, 1)]
    ),
    "film first": text([("Movie_Name", "User_Name", "Ratings"), *((f, u, r) for u, f, r in CELLS)]),
    "unknown headings": text([("wer", "was", "wie"), *RATED]),
    "row numbers from pandas": text([("", *HEADER), *((n, *c) for n, c in enumerate(RATED))]),
    "an average beside the rating": text(
        [("user", "item", "avg_rating", "rating"), *((u, f, 3.3, r) for u, f, r in RATED)]
    ),
    "no header, and an age": text((u, f, "Friend", "Evening", 20, r) for u, f, r in RATED),
    "a title in A1, the table from B2": text([["Film night"], *(["", *row] for row in WIDE)]),
    "two files joined": text([HEADER, *RATED[:6], HEADER, *RATED[6:]]),
    "student ids": wide(**{"Student ID": range(20260100, 20260105)}),
    "ages": wide(Age=[19, 20, 19, 22, 20]),
    "an empty column": wide(Feedback=[None] * 5),
    "a column of words": wide(Course=["CS", "Maths", "CS", "CS", "Art"]),
    "an average for each": wide(Average=[3, 3.7, 2.5, 3.5, 3]),
    "grid question": wide(heading=QUESTION),
    "a question for each": wide(heading="How would you rate {}?"),
    "labelled": wide(lambda r: r and f"{r} - {WORDS[r]}"),
    "stars": wide(lambda r: r and f"{r} stars"),
    "Microsoft Forms": microsoft_form(),
    "second sheet": workbook(Items=PRICES, Sheet2=WIDE),
    "hidden sheet": workbook(hidden=["Old"], Old=ONES, New=WIDE),
    "xls": (HERE / "survey.xls").read_bytes(),
    "ods": (HERE / "survey.ods").read_bytes(),
}


@pytest.mark.parametrize("shape", UNASKED)
def test_these_need_no_question(read, shape):
    r = read(UNASKED[shape])
    assert (triples(r), r.scale, r.implicit) == (set(RATED), (1, 5), False)
    assert sorted(r.items) == sorted(FILMS)


ASKED = {
    "minus one": (
        text([("Critic", "Movie", "Rating"), *((u, f, r or -1) for u, f, r in CELLS)]),
        'Line 4, column 3: "-1"',
        {"values": {"-1": None}},
    ),
    "ninety-nine": (wide(lambda r: r or 99), '"99"', {"values": {99: None}}),
    "two codes": (
        wide(lambda r: r or -1).replace("Ed,-1", "Ed,-9"),
        '"-1"',
        {"values": {-1: None, -9: None}},
    ),
    "a slipped sign": (LONG.replace("Ana,Up,5", "Ana,Up,-5"), '"-5"', {"values": {-5: 5}}),
    "a slip": (LONG.replace("Bo,Up,4", "Bo,Up,44"), 'Line 5.*"44"', {"values": {"44": 4}}),
    "not sure": (wide(lambda r: r or "Not Sure"), '"Not Sure"', {"values": {"Not Sure": None}}),
    "a numbered way out": (
        wide(lambda r: r or "0 - Never saw it"),
        "Never saw it",
        {"values": {"0 - Never saw it": None}},
    ),
    "words only": (wide(WORDS.get), "Superb", {"values": {w: n for n, w in WORDS.items()}}),
    "Google Forms": (google_form(), '"Not seen"', {"values": {"Not seen": None}}),
    "zeros for blanks": (wide(lambda r: r or 0), "3 zeros", {"zero_is_unrated": True}),
    "a year of study": (wide(Year=[1, 2, 1, 3, 2]), '"Year"', {"skip": ["Year"]}),
    "heights": (wide(Height=[170, 165, 181, 158, 175]), '"Height"', {"skip": ["Height"]}),
    "outside the grid": (wide(heading=QUESTION, Pets=[0, 2, 1, 1, 3]), "Pets", {"skip": ["Pets"]}),
    "two small columns": (
        text((u, f, "Friend", 2, r) for u, f, r in RATED),
        "Which column holds the ratings",
        {"rating": "column 5"},
    ),
    "an unclosed quote": (STRAY_QUOTE, "Line 5", {"multiline": False}),
    "two stray quotes": (
        STRAY_QUOTE.replace("Di,Up,2,ok", 'Di,Up,2,"so so'),
        "Line 5",
        {"multiline": False},
    ),
    "broken lines": (
        LONG.replace("Bo,Up,4", "Bo,Up,4\nBo,Fly, The,2\nBo,3\n,Up,2"),
        "Line 6.* 3 broken lines",
        {"skip_broken": True},
    ),
}


@pytest.mark.parametrize("shape", ASKED)
def test_these_are_asked_about_and_the_named_option_settles_them(read, shape):
    content, question, answer = ASKED[shape]
    with pytest.raises(ValueError, match=f"{question}.* {next(iter(answer))}="):
        read(content)
    r = read(content, **answer)
    assert (triples(r), r.scale) == (set(RATED), (1, 5))


def test_python_warns_of_what_the_page_would_point_out(read):
    with pytest.warns(UserWarning, match="3 broken lines skipped, starting with line 6"):
        read(ASKED["broken lines"][0], skip_broken=True)
    with pytest.warns(UserWarning, match="kept apart: Ana, ana"):
        read(LONG + "ana,Up,2")
    with pytest.warns(UserWarning, match="no ratings: Source: a survey"):
        read(wide() + "Source: a survey")
    with pytest.warns(UserWarning, match="title or a total: line 7"):
        read(wide() + "Average,3,2.75,3.5,3.2")


def test_a_code_among_likes_and_dislikes_is_asked_about(read):
    with pytest.raises(ValueError, match='"-9"'):
        read(wide(lambda r: int(r > 2) if r else -9))


def test_numbers_that_rise_as_ids_would_are_pointed_out(read):
    with pytest.warns(UserWarning, match="Line 1 is read as ratings"):
        assert len(read("Alumno,2,4\nAna,5,1\nBo,3,3\n")) == 6
    with pytest.warns(UserWarning, match='"Alumno" is read as ratings'):
        assert len(read("Alumno,Up,It\n2,5,1\n5,3,3\n")) == 6


def test_each_odd_value_is_counted():
    content = wide(lambda r: {None: "Not Sure", 1: "-9"}.get(r, r)).replace("Ed,Not Sure", "Ed,x")
    odd = understand(content.encode(), None, Choices()).odd
    assert [(value, times) for value, (times, *_) in odd.items()] == [
        ("Not Sure", 2),
        ("-9", 3),
        ("x", 1),
    ]


def test_a_line_is_named_rightly_below_a_cell_of_several_lines(read):
    content = COMMENTED.replace("5,ok", '5,"so\ngood"', 1).replace("Bo,Up,4", "Bo,Up,four")
    with pytest.raises(ValueError, match='Line 6, column 3: "four"'):
        read(content)


def test_a_long_line_far_down_a_large_file_is_found(read):
    lines = [f"u{n // 9},f{n % 9},{1 + n % 5}" for n in range(3000)]
    lines[2500] += ",5,5,5,5,5,5"
    with pytest.raises(ValueError, match="Line 2502 has a cell too many"):
        read("\n".join(["user,item,rating", *lines]))


@pytest.mark.parametrize(
    ("content", "oddity"),
    [
        ("user,item,rating\nAna,Up,5\nAna,Heat,3\n", "only one user"),
        ("Name,Up\nAna,5\nBo,3\n", "only one item"),
        ("Name,Up,Heat\nAna,5,1\nAna,4,\nAna,3,3\nBo,1,2\n", "the same names"),
        (text([HEADER, *RATED * 3]), "replaced by later ones"),
    ],
)
def test_a_senseless_reading_is_a_question(read, content, oddity):
    with pytest.raises(ValueError, match=f"{oddity}.*anyway=True"):
        read(content)
    assert len(read(content, anyway=True))


def test_numbers_that_could_be_names_are_asked_about(read):
    numbered_rows = "1,5,3,,1\n2,4,,5,2\n3,1,1,3,5\n"
    with pytest.raises(ValueError, match="user='column 1'"):
        read(numbered_rows)
    assert read(numbered_rows, user="column 1").get("2", "M1") == 4
    with pytest.raises(ValueError, match="header=True or header=False"):
        read("1,2,3,4\n5,3,,1\n4,,5,2\n")
    with pytest.raises(ValueError, match="header=True or header=False"):
        read("1,2\n4,5\n1,4\n")
    with pytest.raises(ValueError, match="header=True"):  # ids of films, over marks out of 100
        read("4,7,11,13,15\n60,75,55,30,50\n15,75,30,20,10\n")


@pytest.mark.parametrize(
    ("content", "count", "cell"),
    [
        ("1,1,5\n1,2,3\n2,1,4\n2,2,1\n", 4, ("2", "1", 4)),
        ("2,2,3\n1,3,5\n3,1,4\n1,1,2\n3,3,1\n2,1,5\n1,2,4\n3,2,2\n2,3,4\n", 9, ("3", "1", 4)),
        ("3,4,5,1700000000\n2,4,3,1700000001\n3,2,1,1700000002\n", 3, ("2", "4", 3)),
        ("Up,Heat,It\n3,1,4\n3,3,1\n3,4,1\n", 9, ("U2", "It", 1)),
        ("2,2,\n5,5,5\n1,3,5\n3,5,1\n5,3,1\n", 14, ("U3", "M2", 3)),
        ("?,4,2\n5,3,1\n4,?,2\n2,1,5\n", 10, ("U1", "M2", 4)),
        ("3,1,5,4\n6,2,,1\n8,4,4,5\n11,2,5,4\n", 11, ("11", "M1", 2)),
        ("Alumno,1,2,3,4,5,6\nAna,5,4,3,2,1,1\nBo,1,2,2,4,5,5\n", 12, ("Bo", "6", 5)),
        ("User \\ Movie,2,3\nAna,5,4\nBo,1,2\n", 4, ("Bo", "3", 2)),
        ("1,2,Name\n5,4,Ana\n1,2,Bo\n", 4, ("Ana", "2", 4)),
        ("Ana,Visitors,5\nAna,Up,3\nBo,Up,4\nCy,Up,2\n", 4, ("Ana", "Visitors", 5)),
        ("1,2\nAna,5,4\nBo,1,2\n", 4, ("Ana", "2", 4)),
    ],
)
def test_small_numbers_with_one_sensible_reading_need_no_question(read, content, count, cell):
    r = read(content)
    assert (len(r), cell in triples(r)) == (count, True)


def test_marks_out_of_ten_are_read_unless_the_scale_is_another(read):
    r = read(wide(lambda r: r and f"{2 * r}/10"))
    assert (triples(r), r.scale) == ({(u, f, 2 * r) for u, f, r in RATED}, (1, 10))
    with pytest.raises(ValueError, match='Line 3, column 2: "4/10"'):
        read(wide().replace("Bo,4", "Bo,4/10"))
    with pytest.raises(ValueError, match='Line 3, column 2: "4/5"'):
        read(wide(lambda r: r and f"{2 * r}/10").replace("Bo,8/10", "Bo,4/5"))


@pytest.mark.parametrize("multiline", [None, True])
def test_an_unclosed_quote_is_told_from_other_quotes(read, multiline):
    content = COMMENTED.replace("Bo,Up,4,ok", 'Bo,Up,4,5" disc').replace("1,ok", '1,"so\ngood"', 1)
    with pytest.raises(ValueError, match=r"Line 19 .* Pass multiline=False\.$"):
        read(content.replace("Ed,Jaws,3,ok", 'Ed,Jaws,3,"ok'), multiline=multiline)


def test_an_answer_that_cannot_help_is_not_offered_again(read):
    with pytest.raises(ValueError, match=r"Line 5 opens .* Take the mark out"):
        read(COMMENTED.replace("Bo,Up,4,ok", 'Bo,Up 5",4,"ok'), multiline=False)


def test_a_sparse_first_row_and_a_user_called_user_are_kept(read):
    assert len(read("Film night\n4,,,\n3,3,1,\n5,4,,2\n")) == 7
    assert read("User 1,5,4,2\nUser 2,5,1,\nUser 3,5,,3\n").get("User 1", "M2") == 4


def test_any_guess_can_be_overruled(read):
    swapped = {(film, user, r) for user, film, r in RATED}
    assert triples(read(LONG, user="item", item="user")) == swapped
    assert triples(read(wide(), item="Name")) == swapped
    assert read(wide(), skip=["Up"]).items == ("Heat", "Alien", "Jaws")
    assert read(wide(New=[None] * 5), keep=["New"]).items == ("New", *FILMS)
    assert triples(read("Who,A,B,C,D\n" + wide(), header=2)) == set(RATED)
    assert triples(read(text(WIDE, "#"), separator="#")) == set(RATED)
    assert read(workbook(A=WIDE, B=ONES), sheet="B").get("Ana", "Up") == 1
    assert read(wide(lambda r: r or -1), values={"-1": -1}).scale == (-5, 5)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"rating": "stars"}, "no column 'stars'. There are: Name, Up"),
        ({"sheet": "Votes"}, "sheet must be one of A; not 'Votes'"),
        ({"values": {"5": "top"}}, "Give it a number"),
        ({"scale": (1, 4)}, 'Line 2, column 2: "5"'),
        ({"layout": "tall"}, "layout"),
        ({"swap": "no"}, "swap"),
    ],
)
def test_a_wrong_choice_is_named(read, choices, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(workbook(A=WIDE), **choices)


def test_ids_with_and_without_a_leading_zero_are_no_header(read):
    r = read("1::0120735::9\n2::2592910::10\n2::1924396::8\n1::0887912::7\n3::2592910::6\n")
    assert (len(r), r.get("1", "0120735")) == (5, 9)


def test_a_long_id_is_no_timestamp(read):
    r = read("rating,user,isbn\n5,a,9780140328721\n3,b,9780261103573\n4,b,9780140328721\n")
    assert r.get("b", "9780261103573") == 3


def test_an_anonymous_form_numbers_its_users(read):
    r = read(microsoft_form(anonymous=True))
    assert (r.users, r.items) == (tuple("12345"), tuple(FILMS))


def test_a_spreadsheet_error_is_not_taken_for_a_blank(read):
    with pytest.raises(ValueError, match='Line 7, column 2: "#DIV/0!"'):
        read(workbook(A=[*WIDE, ["Flo", "#DIV/0!", 1, 2, 3]]))


def test_movielens_100k_as_published(read):
    flags = "|".join("0001110000000000000")
    r = read(
        zipped(
            {
                "ml-100k/u1.base": "1\t1\t1\t874965758\n",
                "ml-100k/u.data": "196\t242\t3\t881250949\n186\t302\t5\t891717742\n"
                "196\t302\t4\t881250950\n",
                "ml-100k/u.item": f"242|Misérables, Les (1995)|01-Jan-1995||url|{flags}\n"
                f"302|Up (2009)|01-Jan-2009||url|{flags}\n".encode("latin-1"),
            }
        )
    )
    assert (r.users, r.items) == (("196", "186"), ("Misérables, Les (1995)", "Up (2009)"))
    assert r.genres[0] == ("Animation", "Children's", "Comedy")


@pytest.mark.parametrize(
    ("given", "scale"),
    [
        ((2, 3, 4), (1, 5)),
        ((0.5, 3, 4), (0.5, 5)),
        ((0, 3, 4), (0, 5)),
        ((2, 4, 6), (1, 7)),
        ((3, 6, 8), (1, 10)),
        ((35, 60, 85), (0, 100)),
        ((0, 1, 1), (0, 1)),
        ((-2, -1, 1), (-2, 2)),
        ((-9.5, -0.3, 7.1), (-10, 10)),
    ],
)
def test_the_scale_is_the_smallest_usual_one(read, given, scale):
    r = read("user,item,rating\na,x,{}\na,y,{}\nb,x,{}\n".format(*given))
    assert (r.scale, r.implicit) == (scale, False)


def test_counts_and_clicks_are_recognised_and_repeats_add_up(read):
    plays = "a\tx\t30\na\ty\t20\nb\tx\t1\nb\ty\t40\nc\tz\t5000\na\tx\t2\n"
    for content in (plays, "userID\tartistID\tweight\n" + plays, "user\tsong\tplays\n" + plays):
        r = read(content)
        assert (r.implicit, r.get("a", "x"), r.get("b", "x")) == (True, 32, 1)
    r = read(
        "user,item,timestamp\na,x,1700000000\nb,x,1700000001\na,x,1700000002\nb,y,1700000003\n"
    )
    assert (r.implicit, triples(r)) == (True, {("a", "x", 2), ("b", "x", 1), ("b", "y", 1)})
    assert read(wide(lambda r: r and 1)).implicit
    with pytest.raises(ValueError, match="implicit=True"):
        read("user,item,amount\na,x,300\na,y,200\nb,x,250\n")


@pytest.mark.parametrize(
    "cell", ["4", "4,0", "4 - Good", "4: ok", "4 stars", "4/5", "Good (4)", "★★★★☆"]
)
def test_ways_to_say_four(cell):
    assert rating_in(cell) == 4


@pytest.mark.parametrize(
    "cell", ["3-4", "4 or 5", "4 and a half", "4½", "4/3/2026", "1,234", "6 = N/A"]
)
def test_these_are_not_read_as_a_number(cell):
    assert rating_in(cell) is None


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["Rate [Shrek 2]", "Rate [Saw 2]"], ["Shrek 2", "Saw 2"]),
        (["Rate: The Fly", "Rate: The Thing"], ["The Fly", "The Thing"]),
        (["Good? [Star Wars: IV]", "Good? [Star Wars: V]"], ["Star Wars: IV", "Star Wars: V"]),
        (["Star Wars: IV", "Star Wars: V"], ["Star Wars: IV", "Star Wars: V"]),
        (["Rating 1", "Rating 2"], ["Rating 1", "Rating 2"]),
    ],
)
def test_only_a_question_is_stripped_from_the_headings(headings, names):
    assert without_question(headings) == names
