import select
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from functools import partial
from itertools import islice
from types import SimpleNamespace

import pytest

from recsys_core import RefusalError
from recsys_lab.engine import jobs
from recsys_lab.engine.course import course
from recsys_lab.state.visitor import Job, Visitor
from tests.lab.browsing import Tab

# Invented, and too wide to become an editable table.
LARGE = "user,item,rating\n" + "".join(
    f"secret{u},film{i},{1 + (u * i + i) % 5}\n"
    for u in range(30)
    for i in range(70)
    if (u + i) % 3
)


@pytest.fixture
def owner():
    return Tab("user-based").paste(LARGE)


def test_an_upload_works_on_every_page(owner):
    for page in course():
        owner.go(owner.view.link(page, newcomer=True))
        assert page not in ("similarity", "factorization") or "secret0" in owner.text()
    assert "Pasted table" in owner.go(owner.view.link("compare")).text()


def test_a_link_says_that_it_cannot_carry_an_upload(owner):
    assert "too large for a link" in owner.press("Share").app().warning[0].value
    other = Tab("").go(owner.view.link("user-based"))
    assert "secret" not in other.html
    assert "made with an uploaded file" in other.text(".notices")


def test_a_visitor_has_one_job_in_the_queue_at_most():
    visitor, results = Visitor(job=Job({}, "key", Future(), began=0)), {}
    assert jobs.result(visitor, results, "key", partial(abs, -1)) is None
    assert results == {}


def test_a_result_reaches_its_visitor_even_if_the_cache_has_dropped_it():
    visitor, results, slow = Visitor(), {}, partial(select.select, [], [], [], 0.4)
    assert jobs.result(visitor, results, "key", slow) is None
    results.pop("key").result()
    assert jobs.result(visitor, results, "key", slow) == ([], [], [])
    assert visitor.job is None


def test_a_visitors_older_downloads_give_way(monkeypatch):
    visitor, queued = Visitor(), []
    stalled = SimpleNamespace(submit=lambda *_: queued.append(Future()) or queued[-1])
    monkeypatch.setattr(jobs, "_pool", lambda: stalled)
    with ThreadPoolExecutor(3) as threads:
        clicks = [threads.submit(jobs.wait_for, visitor, abs, -1) for _ in range(10)]
        try:
            list(islice(as_completed(clicks, 30), 8))
            assert [job.cancelled() for job in queued] == [True] * 8 + [False] * 2
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for job in [job for job in queued if not job.done()]:
                job.set_result("file")
    assert sum(isinstance(click.exception(), RefusalError) for click in clicks) == 8
    assert visitor.awaited == []
