"""The core beside Surprise, LensKit and Cornac: python -m benchmarks.core [--data ratings.csv]

Each figure is the best of three runs in a fresh process, whose peak memory is given too.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from .contenders import CONTENDERS
from .data import invented, split

JOBS = ["knn:users", "knn:items", "factors", "first:users", "first:items"]
JOBS += [f"top:{m}" for m in ("popular", "users", "items", "factorization", "content", "hybrid")]
LARGE_JOBS = [
    "knn:users",
    "knn:items",
    "factors",
    "first:items",
    "top:users",
    "top:items",
    "top:factorization",
]


def peak_megabytes():
    status = Path("/proc/self/status")  # unlike getrusage, it does not inherit the parent's peak
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(name, job, folder, repeats):
    warnings.simplefilter("ignore")
    train, test = (
        [np.load(f"{folder}/{side}{n}.npy") for n in range(3)] for side in ("train", "test")
    )
    times = []
    for _ in range(repeats):
        run = CONTENDERS[name](job, train, test)
        if run is None:
            return None
        began = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - began)
        del run
        if times[-1] > 5:
            break
    return min(times), peak_megabytes(), result if job.startswith(("knn", "factors")) else None


def race(title, triples, jobs, names, repeats=3):
    train, test = split(triples)
    print(
        f"\n## {title}\n\n| job | library | seconds | times ours | peak MB | RMSE |\n"
        + "|---" * 6
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for side, parts in (("train", train), ("test", test)):
            for number, part in enumerate(parts):
                np.save(f"{folder}/{side}{number}.npy", part)
        for job in jobs:
            results = {}
            for name in names:
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                    results[name] = pool.submit(measure, name, job, folder, repeats).result()
                if results[name]:
                    report(job, name, results, train, test)


def report(job, name, results, train, test):
    seconds, megabytes, guesses = results[name]
    error = ""
    if guesses is not None:
        filled = np.clip(
            np.nan_to_num(guesses, nan=train[2].mean()), train[2].min(), train[2].max()
        )
        error = f"{np.sqrt(np.mean((filled - test[2]) ** 2)):.4f}"
    if name == "Surprise" and job.startswith("knn"):
        same = np.isclose(guesses, results["ours"][2], atol=1e-9, equal_nan=True)
        untied = unexplained(job, train, test, same)
        error += f" ({same.mean():.1%} the same as ours; {untied} others not at a tie)"
    ratio = seconds / results["ours"][0]
    print(
        f"| {job} | {name} | {seconds:.4f} | {ratio:.1f} | {megabytes:.0f} | {error} |", flush=True
    )


def unexplained(job, train, test, same):
    """How many differing predictions have no tie between the 40th neighbour and the 41st."""
    from recsys_core import Ratings, predict

    r, count = Ratings.from_triples(*train), 0
    for user, item in zip(test[0][~same], test[1][~same], strict=True):
        result = predict(r, user, item, by=job.partition(":")[2], min_shared=1)
        weights = result.weights[result.strongest]
        count += len(weights) <= 40 or weights[39] - weights[40] > 1e-9
    return count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", help="a CSV of user, item, rating with a header; default MovieLens"
    )
    parser.add_argument("--only", default="", help="only the jobs that start with this")
    parser.add_argument("--ours", action="store_true", help="leave the other libraries out")
    options = parser.parse_args()
    if options.data:
        table = np.loadtxt(options.data, delimiter=",", skiprows=1, usecols=(0, 1, 2)).T
        triples = [*(np.unique(ids, return_inverse=True)[1] for ids in table[:2]), table[2]]
    else:
        from recsys_lab.movielens import movielens

        rows = movielens().by_user
        triples = [rows.row_of, rows.column_of, rows.values]
    jobs = [job for job in JOBS if job.startswith(options.only)]
    race(
        Path(options.data or "MovieLens").name,
        triples,
        jobs,
        ["ours"] if options.ours else CONTENDERS,
    )
    if not options.data and not options.only:
        for shape in ((6_000, 3_700), (20_000, 20_000)):
            race(
                f"1 million invented ratings, {shape[0]} × {shape[1]}",
                invented(*shape),
                LARGE_JOBS,
                ["ours"],
                1,
            )


if __name__ == "__main__":
    sys.exit(main())
