# shellcheck shell=bash
# What the topics are written in. `call` makes a request, and each `check*` judges the latest reply.
# run.sh sets $url, $scratch and $topic.
# shellcheck disable=SC2154,SC2034

passed=0
failed=0
own_maps=()
id_prefix=http-test-$EPOCHSECONDS-$$
CURL=(curl -q --silent --show-error --globoff --path-as-is --noproxy '*' --max-time 60 --header "@$scratch/token")
echo "${FLEETPATH_TEST_TOKEN:+Authorization: Bearer $FLEETPATH_TEST_TOKEN}" >"$scratch/token"

# In filters, is({...}) holds if the input has those members, with exactly those values.
# shellcheck disable=SC2016
definitions='def is($part): . as $whole | $part | to_entries | all(.key as $key | .value == $whole[$key] and
    ($whole | has($key)));'

# The map that most topics use: two aisles round a rack.
HALL='{"rows": [".....", ".###.", "....."]}'

# call METHOD PATH [BODY [CURL_ARGUMENT...]]: sets $status, $headers and $body. A BODY of @FILE sends that file.
call() {
    request="$1 $2 ${3:+${3:0:200}}"
    : >"$scratch/body"
    headers=$("${CURL[@]}" --request "$1" ${3:+--data-binary "$3"} "${@:4}" --dump-header - \
        --output "$scratch/body" --write-out '%{http_code}' "$url$2") || headers=000
    status=${headers: -3}
    body=$(<"$scratch/body")
}

# judge NAME EXPECTATION COMMAND...: counts one check.
judge() {
    if "${@:3}"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAIL %s: %s\n  expected: %s\n  request:  %s\n  reply:    %s %s\n' \
            "$topic" "$1" "${2:0:1000}" "${request:-}" "${status:-}" "${body:+${body:0:1000}}"
    fi
}

reply_satisfies() {
    [[ $status == "$1" && (! $2 || $(jq "$definitions $2" <<<"$body") == true) ]]
}

reply_equals() {
    [[ $status == "$1" && $body == "$2" ]]
}

header_equals() {
    [[ ${headers,,} == *$'\n'"${1,,}: ${2,,}"$'\r'* ]]
}

# check NAME STATUS [JQ_FILTER]: the filter must give true.
check() {
    judge "$1" "$2 ${3:-}" reply_satisfies "$2" "${3:-}"
}

# check_lines NAME LINE...: a 200 of exactly these lines.
check_lines() {
    local IFS=$'\n'
    judge "$1" "${*:2}" reply_equals 200 "${*:2}"
}

# check_header NAME VALUE
check_header() {
    judge "the header $1" "$2, among: $headers" header_equals "$1" "$2"
}

# given METHOD PATH [BODY]: a call that only prepares. It counts as a check only if it fails.
given() {
    call "$@"
    [[ $status == 2* ]] || check 'preparation' 2xx
}

# remember NAME KEY: the first whole number under KEY in the reply becomes NAME, in filters and in the shell.
# Versions and revisions are compared so, since on a daemon that has been restarted they need not begin at 1.
remember() {
    [[ $body =~ \"$2\":\ *([0-9]+) ]] || check "the reply has $2" 'a number'
    printf -v "$1" %s "${BASH_REMATCH[1]:-0}"
    definitions+="def $1: ${!1};"
}

# Sets $map_id and its path $map to an id that is not in use. The map is deleted when the run ends.
name_map() {
    map_id=$id_prefix-${#own_maps[@]}
    map=/v1/maps/$map_id
    own_maps+=("$url$map")
    definitions+="def map_id: \"$map_id\";"
}

# new_map BODY: uploads it under a new id, and remembers its version as v.
new_map() {
    name_map
    given PUT "$map" "$1"
    remember v version
}

delete_own_maps() {
    ((${#own_maps[@]} == 0)) || "${CURL[@]}" --request DELETE "${own_maps[@]}" >/dev/null
    own_maps=()
}

# delta CHANGES [CURL_ARGUMENT...]: posts changes, separated by commas, to $map.
delta() {
    call POST "$map/deltas" "{\"changes\": [$1]}" "${@:2}"
}

state_of_map() {
    "${CURL[@]}" "$url$map" "$url$map/export" "$url$map/sessions"
}

# From here on, `refused` expects $map and its sessions to stay as they are now.
freeze() {
    frozen=$(state_of_map)
}

is_refusal() {
    reply_satisfies "$1" "$2" && header_equals Content-Type application/problem+json &&
        [[ $(state_of_map) == "$frozen" ]]
}

# refused STATUS CODE WHERE WORDS: the reply is that problem, its detail holds WORDS, and nothing changed.
# WHERE is a JSON pointer ('' for the whole body), a line number, or - for neither.
refused() {
    local where="{pointer: \"$3\", line: null}"
    [[ $3 != - ]] || where='{pointer: null, line: null}'
    [[ $3 != [0-9]* ]] || where="{pointer: null, line: $3}"
    local filter="is({status: $1, code: \"$2\"}) and {pointer, line} == $where and (.detail | contains(\"$4\"))"
    judge "refuses with $2 and changes nothing" "$filter" is_refusal "$1" "$filter"
}
