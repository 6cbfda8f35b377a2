#!/usr/bin/env bash
# Installs what quizrl needs beside this script. The system's Python is left as it is.
set -euo pipefail
cd "$(dirname "$0")"
if ! pythonPYTHON_VERSION -m venv venv 2> /dev/null; then
    rm -rf venv
    python3 -m pip --version > /dev/null || (apt-get update && apt-get install -y python3-pip)
    python3 -m pip install --quiet --target uv uv
    UV_PYTHON_INSTALL_DIR="$PWD/python" uv/bin/uv venv --seed --python PYTHON_VERSION venv
fi
venv/bin/python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
venv/bin/python -m compileall -q lib
