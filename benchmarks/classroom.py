"""A class on one server, on loopback: python -m benchmarks.classroom [--soak 600]

Each student edits every 5 seconds. The simulation shares the machine with the server.
"""

import argparse
import asyncio
import time
from random import Random

import numpy as np
import psutil
from playwright.async_api import async_playwright

from .data import invented
from .servers import PLAIN_PAGES, QUIET, find_chromium, lab, plain_page
from .students import HABITS, Student

PAUSE, ARRIVAL = 5, 15


async def study(port, number, until, replies, plain=False):
    random = Random(number)
    page, changes, edit = ("", {}, None) if plain else HABITS[number % len(HABITS)]
    async with Student(port, page, changes) as student:
        await asyncio.sleep(random.uniform(0, PAUSE))
        while time.monotonic() < until:
            took = await (student.edit_plain_page(random) if plain else student.send(edit(random)))
            replies.append((time.monotonic(), took))
            await asyncio.sleep(max(PAUSE * random.uniform(0.8, 1.2) - took, 0))


async def finished(student, event):
    await student.send(event)
    while student.reply["waiting"]:
        await asyncio.sleep(0.2)
        await student.send({"do": "wait"})


def as_csv(triples):
    lines = map("{},{},{:g}\n".format, *(part.tolist() for part in triples))
    return ("user,item,rating\n" + "".join(lines)).encode()


async def hog(port, data, until):
    """The heaviest job allowed: upload 2 million ratings, and compare every method on them."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        page = await browser.new_page()
        page.set_default_timeout(120_000)
        await page.goto(f"http://127.0.0.1:{port}/compare")
        await page.locator("[data-role=choose-data]").click()
        await asyncio.sleep(ARRIVAL)
        file = {"name": "large.csv", "mimeType": "text/csv", "buffer": data}
        await page.locator("input[type=file]").first.set_input_files(file)
        await page.get_by_role("button", name="Use these ratings").click()
        await page.locator("[data-role=choose-data]", has_text="large.csv").wait_for()
        await asyncio.sleep(until - time.monotonic())


async def warm_up(port):
    for page, changes, _ in HABITS:
        async with Student(port, page, changes) as student:
            await finished(student, {"do": "wait"})


async def lecture(title, server, students, seconds, plain=False, heavy=None):
    if not plain:
        await warm_up(server.port)
    replies, measured_from = [], time.monotonic() + ARRIVAL
    until = measured_from + seconds

    async def arrive(number):
        await asyncio.sleep(ARRIVAL * number / students)
        await asyncio.wait_for(
            study(server.port, number, until, replies, plain), ARRIVAL + seconds + 90
        )

    hogging = [hog(server.port, heavy, until)] if heavy else []
    outcomes = await asyncio.gather(*map(arrive, range(students)), *hogging, return_exceptions=True)
    errors = sum(outcome is not None for outcome in outcomes)
    times = 1000 * np.array([took for at, took in replies if at > measured_from])
    middle, slow = np.percentile(times, [50, 95]) if len(times) else (np.nan, np.nan)
    print(
        f"| {title} | {students} | {len(times)} | {middle:.0f} | {slow:.0f} | {errors} |",
        flush=True,
    )


async def soak(server, seconds, seats=150):
    """Each seat has one visitor after another, who stays for 20 to 40 seconds."""
    await warm_up(server.port)
    until, replies = time.monotonic() + seconds, []

    async def seat(number):
        random = Random(number)
        await asyncio.sleep(ARRIVAL * number / seats)
        while time.monotonic() < until:
            leaves = min(until, time.monotonic() + random.uniform(20, 40))
            await study(server.port, random.randrange(10**6), leaves, replies)

    seated = asyncio.gather(*map(seat, range(seats)))
    for minute in range(1, seconds // 60 + 1):
        await asyncio.sleep(60)
        megabytes = psutil.Process(server.pid).memory_info().rss / 2**20
        print(f"minute {minute}: {megabytes:.0f} MB after {len(replies):,} edits", flush=True)
    await seated


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plain", type=int, nargs="*", default=[100, 300], help="its class sizes")
    parser.add_argument("--students", type=int, nargs="+", default=[300, 600])
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--soak", type=int, help="instead, watch memory for this many seconds")
    options = parser.parse_args()
    if options.soak:
        with lab() as server:
            return asyncio.run(soak(server, options.soak))
    print("| server | students | edits | median, ms | p95, ms | errors |\n" + "|---" * 6 + "|")
    for kind in PLAIN_PAGES:
        for students in options.plain:
            with plain_page(kind) as server:
                asyncio.run(lecture(kind, server, students, options.seconds, plain=True))
    for students in options.students:
        with lab() as server:
            asyncio.run(lecture("RecSys Lab", server, students, options.seconds))
    heavy = as_csv(invented(10_000, 6_000, 2_000_000))
    with lab() as server:
        title = "RecSys Lab, with the heaviest job"
        return asyncio.run(
            lecture(title, server, options.students[0], options.seconds, heavy=heavy)
        )


if __name__ == "__main__":
    main()
