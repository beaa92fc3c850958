"""Uploads with few, long rows. Memory is measured against the size of the ratings themselves."""

import gc
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from benchmarks.data import filled
from recsys_core import Ratings, similarity
from recsys_core.similarities import MEASURES, Conventions
from recsys_core.sparse.batches import all_pairs
from recsys_lab.actions.data_choice import use_ratings
from tests.lab.browsing import Tab

SHAPES = {"tall": (20_000, 12), "wide": (12, 20_000)}


@pytest.fixture(scope="module", params=SHAPES)
def upload(request):
    r = Ratings.from_triples(*filled(*SHAPES[request.param]))
    opened("similarity", r).draw()  # fonts and caches are loaded once, whatever the data
    return r


def opened(page, upload, **changes):
    tab = Tab("")
    tab.page = page
    use_ratings(tab.visitor, upload, "Large")
    tab.visitor.move_to(tab.settings.changed(**changes))
    return tab


@contextmanager
def within(copies, r):
    """At most so many times the memory that the ratings take: six numbers for each."""
    gc.collect()
    gc.disable()  # the server's collector runs only now and then
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert peak / (48 * len(r)) < copies


@pytest.mark.parametrize("between", ["users", "items"])
@pytest.mark.parametrize("measure", ["adjusted_cosine", "jaccard", "minkowski"])
def test_the_similarity_page_needs_little_memory(upload, between, measure):
    tab = opened("similarity", upload, between=between, pair_measure=measure)
    with within(1.5, upload):
        tab.draw()
    assert tab.select("table.heat")


@pytest.mark.parametrize("page", ["user-based", "item-based", "cold-start"])
def test_memory_does_not_pile_up_from_edit_to_edit(upload, page):
    tab = opened(page, upload, newcomer=True, stars=[(upload.items[0], 5)], cell=(0, 0)).draw()
    with within(5, upload):
        for _ in range(4):
            tab.draw()


@pytest.mark.parametrize("measure", MEASURES)
def test_one_pair_of_short_rows_does_not_walk_the_whole_table(upload, measure):
    side = "users" if len(upload.users) > 12 else "items"
    a, b = upload.sides(side)[0].labels[:2]
    similarity(upload, a, b, side, measure)  # each column's mean is worked out once
    with within(0.05, upload):
        similarity(upload, a, b, side, measure)


@pytest.mark.parametrize(("measure", "metric"), [("cosine",) * 2, ("manhattan", "cityblock")])
def test_all_pairs_of_long_rows_match_scipy_in_little_memory(upload, measure, metric):
    dense = np.zeros((len(upload.users), len(upload.items)))
    dense[upload.by_user.row_of, upload.by_user.column_of] = upload.by_user.values
    side, long_rows = ("users", dense) if len(dense) == 12 else ("items", dense.T)
    with within(3, upload):
        values = all_pairs(upload, side, range(12), Conventions(measure, missing="zero"))
    distances = 1 - values if measure == "cosine" else values
    assert distances == pytest.approx(cdist(long_rows, long_rows, metric), abs=1e-9)


def test_the_example_cell_of_a_nearly_full_table_is_a_blank(upload):
    assert "The true rating is" not in opened("user-based", upload).draw().text()


def test_counts_are_listed_and_never_predicted():
    users, items, values = filled(40, 60)
    plays = Ratings.from_triples(users[::2], items[::2], values[::2] ** 4, implicit=True)
    tab = opened("compare", plays).draw()
    assert "only lists are tested" in tab.text()
    assert len(tab.select(".results")) == 1
    assert "predicts" not in tab.text(".conclusion")
    tab = opened("cold-start", plays, newcomer=True, stars=[("3", 1)]).draw()
    assert "Because you used item 3." in tab.text("[data-list=factorization]")
