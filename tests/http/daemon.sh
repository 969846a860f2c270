# shellcheck shell=bash
# One throwaway daemon on a free loopback port, for the curl tests and the demo.

# wait_until COMMAND...: fails after about a minute.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.02
    done
}

daemon_is_gone() {
    ! kill -0 "$daemon_pid" 2>/dev/null
}

daemon_has_settled() {
    url=$(sed -n 's|.*listening on \([0-9.:]*\),.*|http://\1|p' "$daemon_log")
    [[ $url ]] || daemon_is_gone
}

# start_daemon PROGRAM FOLDER: sets $url. The caller's FLEETPATH_ variables do not reach the daemon.
start_daemon() {
    daemon_log=$2/log
    : >"$daemon_log"
    (
        unset "${!FLEETPATH_@}"
        exec "$1" --listen 127.0.0.1:0 --data-dir "$2/data"
    ) 2>>"$daemon_log" &
    daemon_pid=$!
    if ! wait_until daemon_has_settled || [[ ! $url ]]; then
        echo "$1 did not start." >&2
        return 1
    fi
}

# Fails, and shows the end of the log, unless the daemon exits with 0 on SIGTERM. Does nothing if none was started.
stop_daemon() {
    local exit_status=0
    [[ ${daemon_pid:-} ]] || return 0
    daemon_is_gone || kill -TERM "$daemon_pid"
    wait_until daemon_is_gone || kill -KILL "$daemon_pid"
    wait "$daemon_pid" || exit_status=$?
    daemon_pid=
    if ((exit_status)); then
        echo "The daemon exited with $exit_status:" >&2
        tail -n 60 "$daemon_log" >&2
    fi
    return "$exit_status"
}
