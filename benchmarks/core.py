"""The core beside Surprise, LensKit and Cornac: python -m benchmarks.core

Each figure is CPU time on one thread, the best of up to five runs in a fresh process, whose peak
memory is given too. The races and each library's settings are in races.toml.
"""

import argparse
import multiprocessing
import os
import resource
import time
import tomllib
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recsys_lab.movielens import movielens

from .contenders import CONTENDERS
from .data import invented, split, triples_in

RACES = tomllib.loads(Path(__file__).with_name("races.toml").read_text())
# The rivals fit a whole model before their first answer, so these jobs are no race.
ALONE = ["knn:users", "knn:items", "als", "factors", "first:users", "first:items"]
ALONE += [f"top:{m}" for m in ("popular", "users", "items", "factorization", "likes", "hybrid")]
SPARSE = "sparse ratings"  # a race for --ratings only
THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "RAYON", "LK")


class Run(NamedTuple):
    ms: float
    megabytes: float
    guesses: np.ndarray
    settings: dict


def peak_megabytes():
    status = Path("/proc/self/status")  # unlike getrusage, it does not inherit the parent's peak
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(name, job, train, test, settings):
    warnings.simplefilter("ignore")
    times = []
    while len(times) < 5 and sum(times) < 5:
        run = CONTENDERS[name](job, train, test, **settings)
        began = time.process_time()
        guesses = run()
        times.append(time.process_time() - began)
        del run
    return Run(1000 * min(times), peak_megabytes(), guesses, settings)


def in_fresh_process(*args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *args).result()


def race(title, train, test, job, rmse=np.inf, **entries):
    def error(run):
        """Where a library has no prediction, the mean rating stands in."""
        filled = np.nan_to_num(run.guesses, nan=train[2].mean())
        return np.sqrt(np.mean((filled.clip(train[2].min(), train[2].max()) - test[2]) ** 2))

    best, results = {}, {}
    for name, tries in entries.items():
        results[name] = [in_fresh_process(name, job, train, test, settings) for settings in tries]
    if rmse is None:  # the lowest that every rival reaches
        rmse = max(min(map(error, runs)) for name, runs in results.items() if name != "ours")
    for name, runs in results.items():
        # The quickest that reaches the goal, or else the most accurate.
        run = best[name] = min(runs, key=lambda run: (max(error(run), rmse), run.ms))
        verdict = f"{run.ms / best['ours'].ms:.2f}" if error(run) <= rmse else f"misses {rmse:.3f}"
        remark = ", ".join(f"{key}={value}" for key, value in run.settings.items())
        if rmse == np.inf and name != "ours":
            same = np.isclose(run.guesses, best["ours"].guesses, atol=1e-9, equal_nan=True)
            untied = unexplained(job, train, test, same)
            remark += f"; {same.mean():.1%} the same as ours, and {untied} others not at a tie"
        figures = f"{run.ms:.2f} | {verdict} | {run.megabytes:.0f} | {error(run):.4f}"
        print(f"| {title} | {name} | {figures} | {remark} |", flush=True)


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
    parser.add_argument("--only", default="", help="only the races and jobs with this in the name")
    parser.add_argument("--ours", action="store_true", help="leave the races out")
    parser.add_argument("--ratings", help="race on this file, to an RMSE that all rivals reach")
    options = parser.parse_args()
    os.environ |= {f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS}
    rows = movielens().by_user
    real = split(
        triples_in(options.ratings)
        if options.ratings
        else [rows.row_of, rows.column_of, rows.values]
    )
    print("| race | library | ms | times ours | peak MB | RMSE | settings |\n" + "|---" * 7 + "|")
    for title, terms in RACES.items():
        goal = {"rmse": None} if options.ratings and "rmse" in terms else {}
        if options.only in title and not options.ours and (options.ratings or title != SPARSE):
            race(title, *real, **terms | goal)
    if options.ratings:
        return

    tables = [real, split(invented(6_000, 3_700)), split(invented(20_000, 20_000))]
    print("\n| ours alone: ms (peak MB) | MovieLens | 6,000 × 3,700 | 20,000 × 20,000 |")
    print("|---" * 4 + "|")
    for job in ALONE:
        if options.only in job:
            runs = (in_fresh_process("ours", job, *table, {}) for table in tables)
            figures = " | ".join(f"{run.ms:,.1f} ({run.megabytes:.0f})" for run in runs)
            print(f"| {job} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
