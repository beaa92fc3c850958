"""Start RecSys Lab, or its tests, with nothing but Python.

    python run.py [--port N] [--no-browser] [--classroom]
    python run.py test [pytest's options]

The first run installs the locked dependencies into .venv.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(lock: str) -> None:
    wanted, done = (ROOT / lock).read_bytes(), VENV / lock
    if done.exists() and done.read_bytes() == wanted:
        return
    print("Installing what RecSys Lab needs. This happens only once.", flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-r", ROOT / lock]):
        sys.exit("The installation failed. It needs a network, and Python 3.11 or later.")
    done.write_bytes(wanted)


def main() -> None:
    testing = sys.argv[1:2] == ["test"]
    install("requirements-dev.lock" if testing else "requirements.lock")
    command = [str(PYTHON), "-m", "pytest" if testing else "recsys_lab", *sys.argv[1 + testing :]]
    os.chdir(ROOT)
    if os.name == "nt":  # where exec would hand the prompt back while the app still runs
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
