# shellcheck shell=bash
# For the scripts that run the manual's code blocks.
# shellcheck source=tests/mpi/common.sh
source "$(dirname "$0")/../mpi/common.sh"
# shellcheck disable=SC2034
root=$(cd "$TESTS/.." && pwd)

extract_blocks() { mkdir blocks && "$TESTS/manual/extract.sh" blocks; }

# runs BLOCK [SED_SCRIPT]: the script fills in what the reader would.
runs() { succeeds bash -ec "$(sed "${2:-}" "blocks/$1")"; }
