"""A live class on loopback: python -m benchmarks.live_class [--phones 600 1000]

Each phone opens /class and joins within a minute, then answers within ten seconds of a question.
The instructor keeps the count up to date, as the projector does. All share the machine.
"""

import argparse
import asyncio
import json
import re
import tempfile
import time
from random import Random

import numpy as np

from .servers import lab
from .students import Student

ANSWERING = 9


class Phone:
    def __init__(self, port, number, code):
        self.port, self.said = port, {"key": f"the key of phone number {number}", "code": code}

    async def call(self, **more):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        body = json.dumps(self.said | more).encode()
        head = "POST /lab/class HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        reply = (await reader.read()).partition(b"\r\n\r\n")[2]
        writer.close()
        return json.loads(reply) if reply else None

    async def until(self, screen, text):
        while text not in screen["html"]:
            screen = await self.call(seen=screen["seen"]) or screen
        return screen


async def lecture(port, phones, joining):
    asked, answered, revealed, counts, replies = [], [], [], [], []

    async def student(number):
        random, phone = Random(number), Phone(port, number, code)
        await asyncio.sleep(joining * number / phones)
        async with Student(port, "class"):
            screen = await phone.until(await phone.call(), "= ?")
            asked.append(time.monotonic())
            await asyncio.sleep(random.uniform(0, ANSWERING))
            round = int(re.search(r'data-args="\[(\d+)\]"', screen["html"])[1])
            for _ in range(1 + (number % 10 == 0)):  # a double tap
                screen = await phone.call(
                    do="answer", args=[round], typed=f"{random.gauss(4, 0.5):.2f}"
                )
            answered.append(time.monotonic())
            await phone.until(screen, "You said")
            revealed.append(time.monotonic())

    async def watch(pattern):
        for _ in range(400):
            replies.append(await instructor.send({"do": "wait"}))
            count = int(re.search(pattern, instructor.reply["html"])[1].replace(",", ""))
            counts.append((time.monotonic(), count))
            if count >= phones:
                return
            await asyncio.sleep(0.35)
        raise RuntimeError(f"only {count} of {phones} were counted")

    async with Student(port, "user-based", {"projector": True}) as instructor:
        await instructor.send({"do": "open_room"})
        code = re.search(r'class="code">([^<]+)', instructor.reply["html"])[1].replace("-", "")
        students = asyncio.gather(*map(student, range(phones)))
        await watch(r"([\d,]+)</b> joined")
        counts.clear()
        asked_at = time.monotonic()
        replies.append(await instructor.send({"do": "show_panel", "args": ["ask"]}))
        await watch(r"(\d+) of \d+ answered")
        revealed_at = time.monotonic()
        replies.append(await instructor.send({"do": "reveal_answers"}))
        await asyncio.wait_for(students, 60)
        total = re.search(r"([\d,]+) answers", instructor.reply["html"])[1]

    # The nth answer to arrive is on the projector once the count has reached n.
    lags = [
        next(at for at, count in counts if count >= n) - sent
        for n, sent in enumerate(sorted(answered), 1)
    ]
    slow = [
        1000 * np.percentile(times, 95)
        for times in (np.array(asked) - asked_at, lags, np.array(revealed) - revealed_at, replies)
    ]
    print(
        f"| {phones} | {total} | "
        + " | ".join(f"{ms:.0f}" for ms in [*slow, 1000 * max(replies)])
        + " |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, nargs="+", default=[600, 1000])
    parser.add_argument("--joining", type=int, default=40, help="seconds over which they arrive")
    options = parser.parse_args()
    print("| phones | answers | question, p95 ms | count | verdict | instructor | their slowest |")
    for phones in options.phones:
        with (
            tempfile.TemporaryDirectory() as folder,
            lab(env={"RECSYS_LAB_DATA": folder}) as server,
        ):
            asyncio.run(lecture(server.port, phones, options.joining))


if __name__ == "__main__":
    main()
