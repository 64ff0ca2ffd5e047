#!/bin/sh
# Install Node and OpenClaw into a folder, for the gateway test. Needs micromamba.
set -eu
mkdir -p "${1:?usage: install_openclaw.sh FOLDER}"
folder=$(cd "$1" && pwd)

[ -x "$folder/node/bin/node" ] || micromamba create --yes --quiet --prefix "$folder/node" -c conda-forge nodejs=24
PATH="$folder/node/bin:$PATH" npm install --prefix "$folder/openclaw" --no-audit --no-fund openclaw@2026.9.6
echo "Now run: GATEWAY_FOLDER=$folder uv run pytest -n0 -s -m gateway"
