"""The guided course: its numbers, its claims, and walking it alone or on a projector."""

import re
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys_core import RefusalError
from recsys_core.practice import TOPICS
from recsys_lab.charts.figure import encode
from recsys_lab.engine.course import course
from recsys_lab.learn import library
from recsys_lab.learn.moment import NAMED, Moment, try_out
from recsys_lab.learn.path import read_path
from recsys_lab.paths import SITE
from recsys_lab.quiz import progress
from recsys_lab.state.examples import LECTURE
from tests.lab.browsing import Tab

PATH = read_path(library.served_text())
STOPS = {stop.id: stop for stop in PATH.stops}
EXAMPLE = re.search(r"```toml\n(.*?)```", (SITE / "docs/formats.md").read_text("utf-8"), re.S)[1]


def revealed(scene, **changes):
    tab = Tab("learn", scene=scene, **changes)
    for _ in range(STOPS[scene].scene.clicks):
        tab.do("click", 1)
    return tab


def moment(tab):
    return Moment(tab.visitor, PATH, STOPS[tab.settings.learn.scene])


def cosine(x, y):
    return np.dot(x, y) / np.linalg.norm(x) / np.linalg.norm(y)


def average(weights, votes):
    return np.dot(weights, votes) / np.abs(weights).sum()


ANA, OTHERS = [5, 1, 2], [[4, 2, 1], [1, 5, 4], [2, 4, 5]]
COSINES = [cosine(ANA, other) for other in OTHERS]
PEARSONS = [np.corrcoef(ANA, other)[0, 1] for other in OTHERS]
OF_HEAT = [cosine([5, 1, 2], film) for film in ([4, 1, 2], [2, 5, 4], [1, 4, 5])]
WITHOUT_BO = [cosine([1, 2], film) for film in ([1, 2], [5, 4], [4, 5])]
BY_HAND = [
    ("hits", "value", 54_661 / 100_004),
    ("missed-share", "value", 146 / 326),
    ("check-long-tail", "value", 70 / 240),
    ("cosine", "value", 24 / 630**0.5),
    ("blanks", "before.value", 1),
    ("blanks", "value", (29 / 95) ** 0.5),
    ("harsh-and-generous", "value", 13 / 205**0.5),
    ("centring", "before.value", 26 / 820**0.5),
    ("centring", "value", -1),
    ("pearson", "value", -0.866025),
    ("problem-2", "value", 0.921479),
    ("will-ana-like-heat", "plain average", 8 / 3),
    ("will-ana-like-heat", "value", average(COSINES, [5, 1, 2])),
    ("off-the-scale", "raw", average(PEARSONS, [5, 1, 2])),
    ("gaps", "value", 8 / 3 + average(PEARSONS, [2, -1.75, -1.25])),
    ("problem-1", "value", 4.264879),
    ("item-formula", "value", average(OF_HEAT, ANA)),
    ("leak", "before.value", average(OF_HEAT, [4, 2, 1])),
    ("leak", "value", average(WITHOUT_BO, [4, 2, 1])),
    ("problem-3", "value", 2.246801),
    ("the", "value", 0),
    ("tf-idf", "value", 2 * np.log(3)),
    ("match", "Dot product", 4),  # goal, cup, final and sport
    ("other-words", "value", 0),
    ("check-tf-idf", "value", 2 * np.log(6 / 2)),
    ("will-hal-like-up", "Mean of Up", 4),
    ("will-hal-like-up", "value", 2 + 4 - 48 / 15),
    ("baseline-formula", "Offset of Hal", 2 - 48 / 15),
    ("baseline-formula", "Offset of Up", 4 - 48 / 15),
    ("check-baseline", "value", 3 + 4 - 44 / 14),
    ("factor-product", "value", 2.5 * 1.5 + 0.5 * 0.5),
    ("downhill", "before.New value of factor 1 of Heat", 0.2 - 0.03 * (-4.5 * 2.5 + 0.5 * 0.2)),
    ("check-factors", "value", 1 * 0.5 + 2 * 1.5),
    ("ed-arrives", "value", 1),
    ("one-rating-cancels", "value", 4),
    (
        "when-hits-rule",
        "value",
        sum(k**-1.5 for k in range(21, 201)) / sum(k**-1.5 for k in range(1, 201)),
    ),
    ("second-rating", "before.value", 4),
    ("check-cold-start", "value", 2),
    ("hold-out", "Mean absolute error (MAE)", 7 / 5),
    ("rmse", "value", (14.5 / 5) ** 0.5),
    ("precision", "Precision at 3", 2 / 3),
    ("precision", "Recall at 3", 2 / 4),
    ("check-rmse", "value", 3.5**0.5),
]


@pytest.mark.parametrize(("scene", "name", "expected"), BY_HAND)
def test_the_numbers(scene, name, expected):
    assert moment(revealed(scene)).number(name).value == pytest.approx(expected, abs=1e-6)


def test_what_the_text_claims():
    def numbers(scene, *names):
        return [moment(revealed(scene)).number(name).value for name in names]

    assert np.argmax(COSINES) == np.argmax(OF_HEAT) == 0  # Bo, and Alien
    assert average(PEARSONS, [5, 1, 2]) < 1
    assert average(WITHOUT_BO, [4, 2, 1]) < average(OF_HEAT, [4, 2, 1]) < 5
    assert min(WITHOUT_BO) > 0.9  # every film looks like Heat
    profile = revealed("match").view.figures["matches"]["data"][0]["x"]
    assert max(profile) == -2 * min(profile)
    assert numbers("problem-1", "pearson.raw", "centred.value") == pytest.approx(
        [-0.54, 3.14], abs=0.005
    )
    assert Tab("content-based").view.figures["matches"]["layout"]["yaxis"]["ticktext"][0] == "S3"
    assert revealed("the").view.figures["matches"]["layout"]["yaxis"]["ticktext"][-1] == "the"

    trained, held, penalised = numbers(
        "overfitting", "training error", "held-out error", "penalised.held-out error"
    )
    assert trained < 0.02 < penalised < held / 2

    series = revealed("learning").view.player["series"]
    ends = {name: values[-1] for name, values in msgspec.json.decode(bytes(series)).items()}
    ana, bo, cy, di = (np.array([ends[f"th{user}.{k}"] for k in (0, 1)]) for user in range(4))
    assert min(cosine(ana, bo), cosine(cy, di)) > max(cosine(ana, cy), cosine(bo, di))

    columns = revealed("precision").view.figures["misses"]["layout"]["xaxis"]["ticktext"]
    assert [text.partition("<br>")[2] for text in columns] == ["listed"] * 3 + [""] * 2

    figures = revealed("error-or-list").view.figures
    for measure in ("rmse", "precision"):  # the higher error, and yet the better list
        assert figures[measure]["layout"]["yaxis"]["ticktext"] == ["Learns offsets", "Most rated"]
        offsets, most_rated = figures[measure]["data"][0]["x"]
        assert most_rated > offsets

    before, after = (
        tab.select(".three .card") for tab in (Tab("learn", scene="remedies"), revealed("remedies"))
    )
    assert [one == two for one, two in zip(before, after, strict=True)] == [True, False, False]


def test_what_the_baselines_chapter_claims():
    left_over = revealed("layers").select(".layers table")[4].select("tbody tr")
    # Alien's mean is 3, Ana's 3 and Cy's 3.25, against a mean of 3.2.
    assert [row.td.text for row in left_over[:2]] == ["+2.2", "−2.05"]

    before, after = (
        [[cell.text for cell in row] for row in tab.select(".best-items tbody tr")]
        for tab in (Tab("learn", scene="one-rating"), revealed("one-rating"))
    )
    assert sorted(int(count) for _, count, _ in before)[::4] == [1, 3]
    assert min(int(count) for _, count, _ in after) > 30
    assert {"Godfather", "Shawshank"} <= set(re.findall(r"\w+", str(after)))


def test_the_shape_of_the_course():
    chapters = PATH.chapters
    assert all(5 <= len(stops) <= 8 and stops[-1].scene.check for stops in chapters)
    assert {stop.scene.lesson for stop in PATH.stops} == {
        address for address, page in course().items() if page.menu == "Calculators"
    }
    topics = {*TOPICS, *(f"concepts:{address}" for address in course())}
    assert {stops[-1].scene.check for stops in chapters} <= topics


@pytest.mark.parametrize("stop", PATH.stops, ids=STOPS)
def test_no_worked_out_number_is_typed_into_the_text(stop):
    scene = stop.scene
    texts = [scene.text, scene.ask, scene.after, *(beat.text for beat in scene.steps)]
    texts += [choice.why for choice in scene.choose]
    assert set(re.findall(r"(?<![A-Z\d])\d+(?:\.\d+)?", NAMED.sub("", " ".join(texts)))) <= {
        "0",
        "1",
    }
    assert len(re.findall(r"[.?](?: |$)", scene.text)) <= 3


def test_a_clicker_runs_through_every_scene_and_back():
    tab, seen = Tab("learn", projector=True), []
    tab.use(tab.select("[data-clicker=forward]")[0])
    while scene := tab.settings.learn.scene:
        seen.append(scene)
        assert len(seen) < 300
        assert tab.select(".stage :is(.plot, table, li, .film)")
        assert "nan" not in tab.text()
        tab.use(tab.select("[data-clicker=forward]")[0])
    assert list(dict.fromkeys(seen)) == list(STOPS)
    assert not tab.attempts
    tab = revealed("cosine", projector=True)
    for steps in (3, 2, 1, 0):
        assert len(tab.press("← Back").select(".step")) == steps
    assert tab.press("← Back").settings.learn.scene == "arrows"


@pytest.mark.parametrize("scene", [s.id for s in PATH.stops if s.scene.guess or s.scene.check])
def test_nothing_gives_an_answer_away_before_the_guess(scene):
    task = STOPS[scene].scene.guess
    answer = moment(revealed(scene)).number(task.of if task else "value")
    tab = Tab("learn", scene=scene, projector=True)
    assert not tab.select(".after, .step, .true")
    if answer.value % 0.5:  # a round answer is also a rating or a mark on an axis
        written = answer.written("%" if task and task.unit else "2")
        assert written not in tab.text()
        assert not re.search(
            rf'"[^",]*{re.escape(written)}[^",]*"', encode(tab.view.figures).decode()
        )
    assert "held" not in str(
        [trace.get("meta") for f in tab.view.figures.values() for trace in f["data"]]
    )


@pytest.mark.parametrize("scene", [stop.id for stop in PATH.stops if stop.scene.change])
def test_each_challenge_starts_unsolved_and_can_be_solved(scene):
    assert not Tab("learn", scene=scene).select(".after")
    assert revealed(scene).select(".after")


def test_a_guess_is_set_beside_the_answer():
    tab = Tab("learn", scene="will-ana-like-heat").do("type_text", "typed", value="4.5")
    assert tab.press("Lock in my guess").reload().text(".track b") == "You 4.5 It is 3.12"
    assert "6.594" in tab.press("3.12").text(".inside")


def test_a_scene_leaves_the_students_own_work_alone():
    own = LECTURE.rated(0, 0, 2)
    tab = Tab("learn", scene="second-rating", table=own)
    tab.use(tab.select("[aria-label='Ed, Alien']")[0], "9")
    assert "outside the scale" in tab.text(".stage .fault")
    assert tab.use(tab.select("[aria-label='Ed, Alien']")[0], "1").reload().select(".after")
    assert (tab.settings.source.table, tab.stored) == (own, {})
    assert not tab.press("Next →").press("← Back").select(".after")


def answer(tab, typed):
    return tab.do("type_text", "typed", value=typed).do("answer_scene")


def test_a_check_is_marked_diagnosed_and_counted():
    tab = Tab("learn", scene="problem-1")
    assert "not a number" in answer(tab, "dunno").text(".verdict")
    assert "count of neighbours" in answer(tab, "2.908").text(".diagnosis")
    assert not tab.select(".telling > div > .steps")
    (missed,) = Tab("quiz", tab.stored, tab="progress").select(".queue a")
    assert Tab("").go(missed["href"]).text("h1").endswith("Problem 1")
    assert "Right" in answer(tab, "8.726/2.046").text(".verdict")
    assert [(one.topic, one.score) for one in tab.attempts] == [
        ("user_based", 0),
        ("user_based", 1),
    ]
    assert not progress.missed(tab.attempts)

    explore, practise = (link["href"] for link in tab.select(".further a"))
    assert "4.26" in Tab("").go(explore).text(".answer")
    assert "User-based, problem 1" in Tab("").go(practise).text()
    assert "✓ Passed" in tab.press("☰ Contents").text()


def test_asking_for_the_solution_is_a_miss():
    assert [one.score for one in Tab("learn", scene="problem-2").press("Show me").attempts] == [0]
    assert not Tab("learn", scene="problem-2").press("Skip").attempts


def test_the_place_is_kept():
    tab = Tab("")
    tab.go(tab.select(".way-in a")[0]["href"]).press("Show me").press("Next →")
    assert (
        Tab("learn", tab.stored).press("Continue: How big must the shop be? →").settings.learn.scene
        == "shelf"
    )
    start = Tab("", tab.stored)
    assert start.go(start.select(".way-in a")[0]["href"]).text("h1") == "How big must the shop be?"


@pytest.mark.parametrize(
    ("removed", "heir"),
    [
        ("handouts-pearson", "off-the-scale"),
        ("own-ratings", "item-formula"),
        ("profile", "match"),
        ("too-fast", "downhill"),
    ],
)
def test_a_link_or_a_place_that_names_a_removed_scene_leads_on(removed, heir):
    title = STOPS[heir].scene.title
    tab = Tab("learn", scene=removed, beat=1, reply="2")
    assert (tab.text("h1"), tab.select(".after")) == (title, [])
    stored = {key: text.replace(heir, removed) for key, text in tab.stored.items()}
    assert removed in str(stored)
    assert f"Continue: {title}" in Tab("learn", stored).text()
    start = Tab("", stored)
    assert start.go(start.select(".way-in a")[0]["href"]).text("h1") == title


def test_start_suggests_with_a_reason_each():
    tab = Tab("")
    assert tab.text(".picks li").startswith("Forrest Gump (1994)Rated by 341 users.")
    tab.do("rate_item", "Toy Story (1995)", 5)
    assert [why.text for why in tab.select(".picks li span")] == [
        "Because you gave Toy Story (1995) a 5."
    ] * 5
    first = tab.select(".picks a")[0]
    assert f"Score of {first.text}" in tab.go(first["href"]).text(".answer")


def loaded(tab, text):
    app = tab.app()
    app.file_uploader[0].set_value(("path.toml", text.encode("utf-8-sig"), "text/plain")).run()
    tab.draw()
    return app.error[0].value.replace("\\", "").replace("\u2060", "") if app.error else ""


def test_an_instructor_loads_a_path():
    tab = Tab("learn")
    assert loaded(tab, EXAMPLE.replace("\n", "\r\n")) == ""
    # Cosines of 22/√520 and 10/26, on ratings of 5 and 2.
    assert tab.reload().press("Begin →").press("Show me").text(".after") == "It is 4.14."
    assert "another browser" in Tab("").go(tab.view.link("learn")).text()


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ('"Week 3"', '"Week 3', 2, "not a path file"),
        ("version = 1", "version = 2", 1, "newer RecSys Lab"),
        ("[4, 2, 5]", "[4, 2, 9]", 4, "outside the scale"),
        ('"user-based"', '"users"', 12, "must be one of"),
        ('table = "club"', 'table = "clib"', 13, "not here"),
        ('table = "club"', 'table = "club", kay = 2', 13, "no setting"),
        ('table = "club"', 'table = "club", cell = ["Zed", "Up"]', 13, "no user called"),
        ('"picture"', '"photo"', 14, "picture, matrix"),
        ("Ana and Bo}", "Ana and Bob}", 15, "no number called"),
        ("ask =", "asks =", 16, "unknown field"),
        ("low = 1", 'low = "one"', 17, "Expected `float`"),
        ("after =", 'check = "cosine"\nafter =', 9, "at most one"),
    ],
)
def test_a_fault_in_a_path_is_named_by_its_line(old, new, line, reason):
    tab = Tab("learn")
    message = loaded(tab, EXAMPLE.replace(old, new))
    assert re.search(rf"[Ll]ine {line}\b", message)
    assert reason in message
    assert not tab.stored


@settings(max_examples=150)
@given(
    st.integers(0, len(EXAMPLE)),
    st.integers(0, 12),
    st.sampled_from(["", '"', "[]", "0", "{x}", "\n"]),
)
def test_any_damage_to_a_path_gives_a_path_or_a_message(start, length, filler):
    try:
        try_out(read_path(EXAMPLE[:start] + filler + EXAMPLE[start + length :]))
    except RefusalError as error:
        message = str(error)
    else:
        message = "line"
    assert "line" in message.lower()


@pytest.mark.parametrize("page", [a for a, page in course().items() if page.menu == "Calculators"])
def test_an_instructor_adds_the_screen_as_a_scene(page):
    tab, title = Tab(page, table=LECTURE.rated(1, 2, 1)).press("Share"), 'A "what if" <b>\\'
    app = tab.app()
    app.text_input[0].set_value(title)
    app.text_input[1].set_value("What now?")
    next(button for button in app.button if button.label == "Add the scene").click().run()
    tab.draw().back_to("learn").reload().press("Begin →")
    assert tab.text("h1") == title
    assert tab.select(".stage :is(.plot, table)")
    assert re.fullmatch(
        r"It is 2\.38\." if page == "user-based" else r"It is −?[\d.]+\.",
        tab.press("Show me").text(".after"),
    )


def test_a_saved_path_still_opens():
    try_out(saved := read_path(Path(__file__).with_name("saved-path-v1.toml").read_text("utf-8")))
    assert len(saved.stops) == 53


def test_a_guess_counts_though_the_button_was_drawn_before_the_slider_moved():
    tab = Tab("learn", scene="hits")
    (button,) = (one for one in tab.select("button") if "Lock in" in one.text)
    assert "You 40%" in tab.do("type_text", "typed", value="0.4").use(button).text(".track")


def test_a_revealed_check_gives_its_answer_above_the_working():
    assert "The answer is 2.25." in revealed("problem-3", projector=True).text(".told-answer")


def test_a_guess_that_was_not_locked_in_is_still_shown_beside_the_answer():
    tab = Tab("learn", scene="hits").do("type_text", "typed", value="0.4")
    assert tab.press("Show me").text(".track b") == "You 40% It is 54.7%"


def test_a_wrong_answer_to_a_check_is_explained_without_the_right_one():
    tab = Tab("learn", scene="check-long-tail").do("type_text", "typed", value="0.708")
    said = tab.do("answer_scene").text(".diagnosis > p")
    assert "0.7083" in said  # 170/240, the share that the shelf meets
    assert "0.29" not in said


def test_a_plain_average_and_an_error_open_into_their_working():
    tab = Tab("learn", scene="will-ana-like-heat", beat=1).press("2.67")
    assert "5+1+23≈2.6667" in tab.text(".inside .numbers")
    tab = Tab("learn", scene="overfitting", beat=1)
    numbers = tab.select(".telling button.number")
    assert len(numbers) == 3
    for number in numbers:
        worked = tab.use(number).select(".inside .result")[-1].get_text()
        assert float(worked) == pytest.approx(float(number.get_text()), abs=0.005)
