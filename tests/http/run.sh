#!/usr/bin/env bash
# Tests the HTTP contract with curl and jq: tests/http/run.sh [TOPIC...], by default every file in topics/.
#
# It starts FLEETPATH_TEST_DAEMON (default: build/fleetpathd). With FLEETPATH_TEST_URL, and FLEETPATH_TEST_TOKEN where
# one is needed, it tests a running daemon instead, on maps of its own that it deletes afterwards.
set -uo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../..
program=${FLEETPATH_TEST_DAEMON:-$root/build/fleetpathd}
scratch=$(mktemp -d) || exit
# shellcheck source=tests/http/daemon.sh
source "$here/daemon.sh"
# shellcheck source=tests/http/lib.sh
source "$here/lib.sh"
trap 'delete_own_maps; stop_daemon; rm -rf "$scratch"' EXIT

# A misspelt check must not pass. Bash runs this in a subshell, so it leaves a file.
command_not_found_handle() {
    echo "$1: command not found" | tee -a "$scratch/not-found" >&2
    return 127
}

is_ready() {
    call GET /readyz
    [[ $status != 503 ]]
}

if [[ ${FLEETPATH_TEST_URL:-} ]]; then
    url=${FLEETPATH_TEST_URL%/}
else
    start_daemon "$program" "$scratch" || exit
fi
topic=run
wait_until is_ready
call GET /v1
check 'the daemon answers, and takes the token if it needs one' 200

files=("$here"/topics/*.sh)
(($# == 0)) || files=("${@/#/$here/topics/}")
((failed == 0)) || files=()
for file in "${files[@]}"; do
    topic=$(basename "$file" .sh)
    # shellcheck source=/dev/null
    source "${file%.sh}.sh" || judge 'the topic runs to its end' 'no error' false
done

topic=run
judge 'every command exists' 'none missing' test ! -e "$scratch/not-found"
delete_own_maps
[[ ${FLEETPATH_TEST_URL:-} ]] || judge 'the daemon stops on SIGTERM' 'exit status 0' stop_daemon
echo "$passed passed, $failed failed"
((failed == 0))
