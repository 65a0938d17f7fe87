#!/usr/bin/env bash
# Writes the math library's coefficients: a header beside each Sollya script.
# usage: coefficients.sh [--check] [NAME...]    With --check, it fails where a header differs from its script's output.
set -euo pipefail
cd "$(dirname "$0")/../src/device/math/coefficients"

# Sollya's status is 0 only if it reaches `quit`.
run() { { echo "is_double = $2;" && cat common.sollya "$1.sollya" && echo "quit;"; } | sollya --nocolor --warnonstderr; }

header() {
    local in_float in_double
    in_float=$(run "$1" false) && in_double=$(run "$1" true) || return
    printf '%s\n' "// Written by tools/coefficients.sh from $1.sollya." '#pragma once' '' '#include "device/math/pair.h"' '' \
        '#ifdef SINGLE_PRECISION' "$in_float" '#else' "$in_double" '#endif' | clang-format-22 --assume-filename="$1.h"
}

checks=false
[[ ${1:-} != --check ]] || { checks=true && shift; }
(($#)) || set -- *.sollya
for name in "${@%.sollya}"; do
    [[ $name != common ]] || continue
    text=$(header "$name")
    if $checks; then diff -u "$name.h" - <<<"$text"; else echo "$text" >"$name.h"; fi
done
