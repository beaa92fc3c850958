"""Every control on every page, and every public function: python -m benchmarks.controls

These are times on the server, to the first reply and to the finished result. Only the slowest
control of each page is listed.
"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np

import recsys_core as core
from recsys_core.practice import generate, mark
from recsys_lab.actions.data_choice import use_ratings
from recsys_lab.engine.course import course
from recsys_lab.files import read_ratings
from recsys_lab.movielens import movielens
from recsys_lab.state import uploads
from recsys_lab.state.examples import LECTURE
from recsys_lab.state.settings import DEFAULT
from recsys_lab.state.table import ratings_of
from tests.lab.browsing import Tab

from .classroom import as_csv
from .data import filled, invented

SKIPPED = ("download", "show_panel", "undo")


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def uses(tab):
    """Each kind of control on the page once, and every choice of a short menu."""
    found = {}
    for control in tab.select("[data-do]"):
        do, args = control["data-do"], json.loads(control["data-args"])
        name = f"{do} {' '.join(args[0]) if do == 'apply' else args[0] if args else ''}"
        if do in SKIPPED or (do == "apply" and "data" in args[0]):
            continue
        if control.name == "select":
            found |= {
                f"{name} {o.get_text()}": (do, args, o["value"])
                for o in control.select("option")[:7]
            }
        elif control.get("type") in ("checkbox", "range"):
            found[name] = do, args, control.get("max") or not control.has_attr("checked")
        else:
            found[name] = do, args, "3" if control.name in ("input", "textarea") else None
    return found


def slowest_control(page, data, upload):
    tab = Tab(page)
    if upload:
        use_ratings(tab.visitor, upload, "Large")
    rated = upload if data == "upload" else movielens()
    start = DEFAULT.changed(
        data=data,
        upload=tab.settings.source.upload,
        demand="data",
        newcomer=data != "table",
        stars=[(rated.items[i], 5) for i in (0, 9)],
    )
    tab.visitor.move_to(start)
    times = []
    for name, (do, args, value) in uses(tab.draw()).items():
        tab.visitor.move_to(start)
        tab.link = tab.visitor.token
        whole = seconds(lambda do=do, args=args, value=value: tab.do(do, *args, value=value))
        times.append((tab.first_reply, whole, name))
    uploads.drop(tab.visitor.browser, start.source.upload)  # or they would fill the server
    replies, wholes, _ = zip(*times, strict=True)
    reply, _, name = max(times)
    return (
        f"{len(times)} | {1000 * np.median(replies):.0f} | {1000 * reply:.0f} ({name}) | "
        f"{max(wholes):.1f}"
    )


def functions(r):
    user, item = r.users[0], r.items[2]
    rows = r.by_user
    users = [r.users[u] for u in np.resize(rows.row_of[::-1], 1000)]
    items = [r.items[i] for i in np.resize(rows.column_of, 1000)]
    return {
        "similarity": lambda: core.similarity(r, *r.users[:2]).steps,
        "predict": lambda: core.predict(r, user, item).steps,
        "predict_many, 1,000 cells": lambda: core.predict_many(r, users, items),
        "recommend": lambda: core.recommend(r, user),
        "factorize, with biases": lambda: core.factorize(r, biases=True),
        "diagnose": lambda: core.diagnose(core.predict(r, user, item), "3.123"),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        path.write_bytes(as_csv(invented(6_000, 3_700)))
        began, million = time.perf_counter(), read_ratings(path)
        print(f"read_ratings, 1 million: {time.perf_counter() - began:.2f} s")
    counts = np.random.default_rng(0).poisson(0.02, (1000, 5000))
    print(f"tfidf, 1,000 × 5,000: {1000 * seconds(lambda: core.tfidf(counts).value):.0f} ms")
    print(
        "generate and mark: "
        f"{1000 * seconds(lambda: mark(generate('user_based', 1), {'Total weight': '1'})):.0f} ms"
    )

    print("\n| function | lecture, ms | MovieLens, ms | 1 million, ms |\n" + "|---" * 4 + "|")
    tables = [functions(r) for r in (ratings_of(LECTURE), movielens(), million)]
    for name in tables[0]:
        best = (min(seconds(table[name]) for _ in range(2)) for table in tables)
        print(f"| {name} | {' | '.join(f'{1000 * took:.1f}' for took in best)} |", flush=True)

    print("\n| page | data | controls | median reply, ms | slowest reply, ms | longest job, s |")
    print("|---" * 6 + "|")
    for data, title, upload in [
        ("table", "lecture", None),
        ("movielens", "MovieLens", None),
        ("upload", "1 million", million),
        ("upload", "200,000 × 12", core.Ratings.from_triples(*filled(200_000, 12))),
        ("upload", "12 × 100,000", core.Ratings.from_triples(*filled(12, 100_000))),
    ]:
        for page in course() if data == "table" else list(course())[1:-2]:
            print(f"| /{page} | {title} | {slowest_control(page, data, upload)} |", flush=True)


if __name__ == "__main__":
    main()
