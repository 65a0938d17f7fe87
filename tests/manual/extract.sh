#!/usr/bin/env bash
# extract.sh FOLDER: writes each code block of the manual there, as PAGE_N.LANGUAGE, where N counts the page's blocks of that
# language. C goes into a .h file, and what follows a line `/* ... */` into PAGE_N_rest.h.
set -euo pipefail
root=$(dirname "$0")/../..
awk -v folder="$1" '
    /^```$/ { file = ""; next }
    /^```./ {
        page = FILENAME; sub(/.*\//, "", page); sub(/\.md$/, "", page)
        language = $0 == "```c" ? "h" : $0 == "```python" ? "py" : substr($0, 4)
        stem = folder "/" page "_" ++count[page, language]
        file = stem "." language
        next
    }
    file && $0 == "/* ... */" { file = stem "_rest.h"; next }
    file { print >file }' "$root/README.md" "$root"/docs/*.md
