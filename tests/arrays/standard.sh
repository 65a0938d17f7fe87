#!/usr/bin/env bash
# Runs data-apis/array-api-tests on the device in HEDDLE_DEVICE, with the Python in PYTHON.
# usage: standard.sh CHECKOUT [PYTEST_OPTION...]
set -euo pipefail
if [[ ! -d ${1:-}/array-api/src/array_api_stubs ]]; then
    echo "'${1:-}' is not a whole checkout of data-apis/array-api-tests; clone it with --recurse-submodules" >&2
    exit 2
fi
cd "$1"
# The suite asks for a device's memory on the host without a copy, which the standard has us refuse.
chosen=()
"${PYTHON:-python3}" -c 'import heddle; exit(heddle.default_device().backend != "cpu")' || chosen=(-k 'not test_dunder_dlpack')
ARRAY_API_TESTS_MODULE=heddle ARRAY_API_TESTS_VERSION=2025.12 exec "${PYTHON:-python3}" -m pytest array_api_tests -q -rfEs \
    --disable-deadline "${chosen[@]}" "${@:2}"
