#!/bin/sh
# Write the pinned sets from pyproject.toml, for every platform. Needs uv; add --upgrade to move pins.
set -eu
cd "$(dirname "$0")/.."
pin() {
    uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
        --custom-compile-command scripts/pin.sh "$@"
}
pin --output-file requirements.txt "$@"
pin --output-file requirements-dev.txt --extra dev --constraints requirements.txt "$@"
