#!/usr/bin/env bash
# Compares a device's math with the CPU's, and shows the first results behind each hash that differs.
# usage: BUILD=FOLDER same_bits.sh SAMPLES VARIABLE=VALUE...    The variables choose the device.
set -euo pipefail
samples=$1
here=(env HEDDLE_DEVICE=cpu "$BUILD/tests/math/check_math")
there=(env HEDDLE_DEVICE=cpu "${@:2}" "$BUILD/tests/math/check_math")

expected=$("${here[@]}" hashes "$samples")
found=$("${there[@]}" hashes "$samples")
failed=0
if [[ $found && $found == "$expected" ]]; then
    echo "All $(wc -l <<<"$found") hashes equal the CPU's."
else
    failed=1
    differing=$(diff <(echo "$expected") <(echo "$found") | awk '$1 == "<" { print $2 }' | sort -u) || true
    echo "WRONG: these differ from the CPU's: ${differing//$'\n'/ }"
    for name in $(head -n 5 <<<"$differing"); do
        paste <("${here[@]}" values "$samples" "$name") <("${there[@]}" values "$samples" "$name") |
            awk -F '\t' '$1 != $2 && shown++ < 5 { sub(/.* is/, "", $2); print $1 " on the CPU, but" $2 }'
    done
fi
"${there[@]}" long "$samples" || failed=1
"${there[@]}" constants || failed=1
"${there[@]}" flags || failed=1
exit $failed
