#!/usr/bin/env bash
# Remake the lock files from pyproject.toml. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."
options=(--quiet --universal --python-version 3.11 --no-header --no-annotate)
uv pip compile "${options[@]}" pyproject.toml -o requirements.lock
uv pip compile "${options[@]}" pyproject.toml --group dev -c requirements.lock -o requirements-dev.lock
