"""Dragging, labels, and what is on screen together."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from recsys_lab.movielens import movielens
from recsys_lab.state.table import Table
from tests.browser import steps
from tests.browser.tab import LAPTOP, PHONE, labelled, until

CALCULATORS = ["long-tail", "similarity", "user-based", "item-based", "content-based", "cold-start"]
BOX = "(e) => ['left', 'top', 'right', 'bottom'].map((side) => e.getBoundingClientRect()[side])"
TWINS = Table(
    ("Alexandra", "Alexander", "Alexandrina"),
    ("Heat", "Up", "Jaws", "Alien"),
    ((4, 4, None, None), (4, 4, 5, None), (4, 4.1, 5, 1)),
)
CLOSE = Table(("A", "B"), tuple("PQRSTU"), ((1, 3, 3.1, 3.2, 3, 5), (1, 3, 3.1, 3, 3.2, 5)))


def boxes(tab, css, text=""):
    return tab.each(css, BOX, text)


def middle(tab, css, text=""):
    left, top, right, bottom = until(lambda: boxes(tab, css, text))[0]
    return round((left + right) / 2), round((top + bottom) / 2)


def handle(label):
    return f".handle[style]:has({labelled(label)})"


def tick(tab, side, text):
    return middle(tab, f".picture .{side}tick text", text)[side == "y"]


def on_screen(tab, css):
    return all(
        0 <= top < bottom <= PHONE[1] for _, top, _, bottom in until(lambda: boxes(tab, css))
    )


def test_dragging_an_arrow_changes_both_its_ratings(tab):
    tab.open("similarity", between="users")
    tip = handle("U2’s rating of M1")
    tab.engine.drag(middle(tab, tip), target := (tick(tab, "x", "1"), tick(tab, "y", "5")))
    tab.shows(".answer", "0.3846")  # (5 × 1 + 1 × 5) / 26
    tab.holds("U2, M1", "1")
    tab.holds("U2, M4", "5")
    assert middle(tab, tip) == pytest.approx(target, abs=3)
    tab.keys("ArrowRight", "ArrowRight", "ArrowDown")
    tab.holds("U2, M1", "2")
    tab.holds("U2, M4", "4.5")


def test_a_neighbour_is_dragged_before_the_reveal_and_stops_at_the_end_of_the_scale(tab):
    tab.open("user-based", projector=True)
    x, y = middle(tab, handle("U2’s rating of M3"))
    tab.engine.drag((x, y), (20, y))
    tab.holds("U2, M3", "1")
    assert tab.each(".answer .value") == ["?"]
    for count in range(1, 7):  # the arrow keys are still the clicker's
        tab.keys("ArrowRight")
        until(lambda: len(tab.each(".step")), count)
    tab.shows(".answer", "2.38")


@pytest.mark.parametrize(("log", "shelf"), [(False, "6"), (True, "10")])
def test_the_shelf_is_dragged_on_either_kind_of_axis(tab, log, shelf):
    tab.open("long-tail", demand="law", catalogue=10, exponent=0, shelf=2, log_axes=log)
    x, y = middle(tab, handle("End of the shelf"))
    tab.engine.drag((x, y), (tick(tab, "x", shelf), y))
    tab.shows(".answer .value", f" {100 - 10 * int(shelf)}%")
    tab.keys("ArrowLeft")
    tab.shows(".answer .value", f" {110 - 10 * int(shelf)}%")


def test_a_finger_drags_a_rating_and_does_not_scroll(visit):
    page = visit("similarity", window=steps.PHONE)
    ring = page.locator(handle("U1’s rating of M2")).bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    screen = page.context.new_cdp_session(page)
    for kind, up in ("touchStart", 0), ("touchMove", 30), ("touchMove", 90), ("touchEnd", None):
        fingers = [] if up is None else [{"x": x, "y": y - up}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(page.get_by_label("U1, M2", exact=True)).to_have_value("5")
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("path", "changes", "labels"),
    [
        ("similarity", {"table": TWINS, "between": "users"}, 3),
        ("similarity", {"table": TWINS, "between": "items"}, 3),
        ("similarity", {"table": CLOSE, "between": "users", "pair_measure": "pearson"}, 6),
        ("similarity", {"table": TWINS, "between": "users", "pair_measure": "euclidean"}, 2),
        ("item-based", {"data": "movielens"}, 9),
        ("factorization", {"start": "zero"}, 8),
    ],
)
def test_labels_neither_collide_nor_leave_the_chart(tab, path, changes, labels):
    tab.open(path, example="own", **changes)
    plot = (
        ".plot[data-figure=plane]" if path == "factorization" else ".picture > :first-child .plot"
    )

    def faults():
        frame, found = boxes(tab, plot)[0], boxes(tab, f"{plot} .textpoint text:not(.crowded)")
        ink = [(left, top + 4, right, bottom - 4) for left, top, right, bottom in found]
        touching = [
            (a, b)
            for a, b in combinations(ink, 2)
            if max(a[0], b[0]) < min(a[2], b[2]) and max(a[1], b[1]) < min(a[3], b[3])
        ]
        return len(ink), touching, [a for a in ink if a[0] < frame[0] or a[2] > frame[2]]

    for size in (LAPTOP, PHONE):
        tab.resize(size)
        tab.run("(css) => document.querySelector(css).scrollIntoView({ block: 'center' })", plot)
        until(faults, (labels, [], []))


@pytest.mark.parametrize(
    ("path", "changes", "film"),
    [
        ("film-map", {}, "Pulp Fiction (1994)"),
        ("film-map", {}, "Toy Story (1995)"),
        ("film-map", {}, "The Matrix (1999)"),
        ("film-map", {"projector": True}, "Pulp Fiction (1994)"),
        ("film-map", {"projector": True}, "Schindler's List (1993)"),
        ("learn", {"scene": "join-the-map"}, None),
    ],
)
def test_the_film_map_names_every_neighbour_with_room_between_names(tab, path, changes, film):
    tab.open(path, film=film and movielens().by_item.number(film), **changes)
    if not film:
        tab.press("Show me")
    needed = 6 if film else 9  # the film and five neighbours, or you, your three and five others

    def faults():
        names = boxes(tab, ".map .textpoint text:not(.crowded)")
        close = [
            (a, b)
            for a, b in combinations(names + boxes(tab, ".map .ytick text"), 2)
            if max(a[0], b[0]) < min(a[2], b[2]) + 3 and max(a[1], b[1]) < min(a[3], b[3]) - 1
        ]
        hidden = tab.each(".map .trace:not(:last-child) text.crowded")
        return len(names) >= needed, hidden, close

    for size in (LAPTOP, PHONE):
        tab.resize(size)
        until(lambda: tab.each(".map", "(e) => e.layout?.width === e.clientWidth"), [True])
        until(faults, (True, [], []))


def test_a_rating_leaves_the_film_maps_dots_alone_and_draws_what_a_reload_does(tab):
    def names():
        return tab.each(".map .textpoint text:not(.crowded)"), tab.drawn("map")

    tab.open("film-map", stars=[("Toy Story (1995)", 4)])
    until(lambda: tab.each(".map .point"))
    tab.run("() => document.querySelector('.map .point').setAttribute('d', 'M0,0h1')")
    tab.click(f".to-rate {labelled('3 of 5')}")
    tab.shows(".map .textpoint", "Forrest Gump 3★")
    assert tab.each(".map .point", "(e) => e.getAttribute('d')")[0] == "M0,0h1"
    moved = names()
    tab.reload()
    until(names, moved)


@pytest.mark.parametrize("projector", [False, True])
def test_the_picture_is_the_largest_thing_on_the_first_screen(tab, projector):
    def area(css):
        left, top, right, bottom = boxes(tab, css)[0]
        return (right - left) * (min(bottom, LAPTOP[1]) - top)

    for path in CALCULATORS:
        tab.open(path, projector=projector)
        assert area(".picture") > max(area(".inputs"), area(".working")), path
        assert boxes(tab, ".picture")[0][2] <= boxes(tab, ".working")[0][0], path
        assert boxes(tab, ".picture .plot")[0][3] <= LAPTOP[1], path


@pytest.mark.parametrize("path", CALCULATORS[1:])
def test_on_a_phone_the_picture_leads_and_the_matrix_and_answer_stay(tab, path):
    tab.open(path, PHONE, stage="tfidf")
    assert tab.run("() => document.documentElement.scrollWidth") <= PHONE[0]
    picture, answer, matrix = ".picture figure", ".answer .value", ".in-view"
    assert boxes(tab, picture)[-1][3] <= boxes(tab, answer)[0][1]
    assert on_screen(tab, f"{picture}, {answer}")
    tab.run("() => [...document.querySelectorAll('.step')].at(-1).scrollIntoView({ block: 'end' })")
    until(lambda: boxes(tab, picture)[0][1] < 0)
    assert on_screen(tab, f"{answer}, {matrix}")
    assert boxes(tab, matrix)[0][3] <= boxes(tab, ".step")[-1][1]


def test_on_a_phone_a_star_changes_a_list_on_the_same_screen(tab):
    tab.open("cold-start", PHONE, newcomer=True)
    tab.click(".film:has(+ .search) .stars > :last-child")
    tab.settle()
    left, *_, right, _ = until(lambda: boxes(tab, "[data-list=content]"))[0]
    assert 0 <= left < right <= PHONE[0]
    assert on_screen(tab, "[data-list=content], .stars [aria-pressed=true]")
