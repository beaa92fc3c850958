import subprocess
import sys
import time
from contextlib import suppress

import psutil

from benchmarks.servers import ROOT

SERVER = """
import os, time
from recsys_lab.engine import jobs
from recsys_lab.state.visitor import Visitor

def endless():
    print(os.getpid(), flush=True)
    while True:
        pass

jobs.result(Visitor(), {}, "key", endless)
time.sleep(120)
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_worker_ends_when_the_server_is_killed_during_a_job():
    with subprocess.Popen(
        [sys.executable, "-c", SERVER], cwd=ROOT, stdout=subprocess.PIPE
    ) as server:
        try:
            worker = psutil.Process(int(server.stdout.readline()))
        finally:
            server.kill()
    for _ in range(300):
        if not is_alive(worker):
            return
        time.sleep(0.1)
    worker.kill()
    raise AssertionError("the worker lived on")
