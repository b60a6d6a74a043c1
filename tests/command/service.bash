# Records service.c, to its end or while it runs.
SERVICE=${TEST_BUILD:-$ROOT/build}/tests/service

# record_service DIRECTORY REQUESTS [SETTING=VALUE]...
record_service() {
    printf %s "$2" | preloaded "$1" "${@:3}" "$SERVICE" >/dev/null
}

# start_service DIRECTORY: it ends with stop_service, or with the test.
start_service() {
    mkfifo "$1.requests" "$1.answers"
    preloaded "$1" "$SERVICE" <"$1.requests" >"$1.answers" 3>&- &
    SERVICE_JOB=$!
    exec {REQUESTS}>"$1.requests" {ANSWERS}<"$1.answers"
}

# ask_service REQUESTS: returns when they are done.
ask_service() {
    local left
    printf %s "$1" >&"$REQUESTS"
    for ((left = ${#1}; left > 0; left--)); do
        read -r -u "$ANSWERS"
    done
}

stop_service() {
    exec {REQUESTS}>&-
    wait "$SERVICE_JOB"
}
