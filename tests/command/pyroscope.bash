# Runs pyroscope_mock.py for one test.

# start_pyroscope [OPTION]...: sets URL.
start_pyroscope() {
    unset "${!PYROSCOPE_@}"
    export no_proxy='*' URL
    mkdir server
    python3 "$BATS_TEST_DIRNAME/pyroscope_mock.py" server "$@" >server/log 2>&1 3>&- &
    SERVER=$!
    until [ -s server/port ]; do
        kill -0 "$SERVER" || return
        sleep 0.05
    done
    URL=http://127.0.0.1:$(<server/port)
}

stop_pyroscope() {
    [ -z "${SERVER:-}" ] || kill "$SERVER"
}

# requests_hold FILTER [JQ_OPTION]...: of the array of requests so far.
requests_hold() {
    jq --slurp . server/requests | holds "$@"
}
