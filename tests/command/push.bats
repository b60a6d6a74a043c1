load common
load pyroscope
load service

teardown() {
    stop_pyroscope
}

push() {
    shiftprof push --pyroscope "$URL" "$@"
}

# stacks COUNT: so many different stacks, of weight 3 each.
stacks() {
    seq -f 'main;handle;function_with_a_name_as_long_as_those_that_real_programs_tend_to_have_%g 3' "$1" >stacks
}

@test "a profile arrives whole, under its service and labels" {
    start_pyroscope
    stacks 10
    run -0 push --service 'my store' --label region=eu --unit ms stacks
    [[ $output == "Sent 1 profile." ]]
    requests_hold '. == [.[0]] and (.[0] | .status == 200 and .name == "my_store{region=eu}" and
        .type == "cpu" and .unit == "nanoseconds" and .total == 30e6)'
}

@test "a large profile is split within every limit, and loses nothing" {
    start_pyroscope
    stacks 40000
    push --unit page-faults stacks
    requests_hold 'length > 2 and all(.status == 200) and (map(.total) | add) == 120000'
}

@test "a server with a smaller limit gets smaller pieces" {
    start_pyroscope --most-bytes 4000
    stacks 100
    push stacks
    requests_hold '.[0].status == 422 and (map(select(.status == 200).total) | add) == 300'
}

@test "labels past the limit are left out, with a warning" {
    start_pyroscope
    stacks 1
    run -0 push --label "$(seq -s, -f 'key%02g=1' 21)" stacks
    [[ $output == *"key21 is left out"* ]]
}

@test "a busy server is tried again" {
    start_pyroscope --answer 422 429 503
    stacks 1
    push stacks
    requests_hold 'map(.status) == [422, 429, 503, 200]'
}

@test "retries are bounded, and the server's words are made harmless" {
    start_pyroscope --answer 408 503 503 503
    stacks 1
    run -2 push --retries 2 stacks
    [[ ${#lines[@]} == 1 && $output == *"HTTP 503"*scripted*"not sent"* && $output != *$'\033'* ]]
    requests_hold 'length == 3'
}

@test "what cannot succeed is not tried again, and the rest is still sent" {
    start_pyroscope --answer 400
    stacks 20000
    run -2 push --service store stacks
    [[ ${#lines[@]} == 1 && $output == *"accepted 1 profile and refused 1"*"cpu of store{}: HTTP 400"* ]]
    requests_hold 'map(.status) == [400, 200]'
}

@test "credentials come from the environment" {
    start_pyroscope --login ann:se:cret
    stacks 1
    run -2 push stacks
    [[ $output == *"HTTP 401"*PYROSCOPE_BASIC_AUTH_USER* ]]
    PYROSCOPE_BASIC_AUTH_USER=ann PYROSCOPE_BASIC_AUTH_PASSWORD=se:cret PYROSCOPE_TENANT_ID=shop push stacks
    requests_hold 'map([.status, .tenant]) == [[401, null], [200, "shop"]]'

    run -2 shiftprof push --pyroscope "${URL/\/\//\/\/ann:hunter2@}" stacks
    [[ $output == *PYROSCOPE_BASIC_AUTH_PASSWORD* && $output != *hunter2* ]]
    requests_hold 'length == 2'
}

@test "an old profile is refused unless it is filed under the present" {
    start_pyroscope
    stacks 1
    # Field 9 of the message is its start: here one second into 1970.
    { shiftprof export --format pprof stacks | gunzip && printf '\x48\x80\x94\xeb\xdc\x03'; } >old.pb
    run -2 push --retries 0 old.pb
    [[ $output == *"ingestion window"*"--now"* ]]
    push --now old.pb
    requests_hold 'map(.status) == [422, 200]'
}

@test "there is no default server, and an address must be one" {
    start_pyroscope
    stacks 1
    run -2 shiftprof push stacks
    [[ $output == *"no default"* ]]
    run -2 shiftprof push --pyroscope "${URL#http://}" stacks
    [[ $output == *"http://HOST:PORT"* ]]
    run -2 shiftprof push --pyroscope "$URL/elsewhere" stacks
    [[ $output == *"HTTP 404"*"check the URL"* ]]
}

@test "other commands do not load libcurl" {
    run -0 ldd "$SHIFTPROF"
    [[ $output == *libc.so* && $output != *curl* ]]
}

# sent_matches RUN STATE: the server has all of it, once.
sent_matches() {
    local seconds
    seconds=$(shiftprof top --json --state "$2" "$1" | jq .whole)
    requests_hold "map(select(.status == 200 and .type == \"$2\").total) | add / 1e9 - $seconds | fabs < 1e-6"
}

# wait_for_requests COUNT
wait_for_requests() {
    until (($(wc -l <server/requests) >= $1)); do
        kill -0 "$FOLLOWER" || return
        sleep 0.05
    done
}

@test "a recording goes as a profile for each state and set of labels" {
    start_pyroscope
    record_service run psw SHIFTPROF_LABELS=version=1
    push run
    sent_matches run cpu
    sent_matches run idle
    requests_hold 'any(.type == "idle" and .name == "service{tenant=bank,version=1}")'
}

@test "--follow sends each second once, outlasts an outage, and ends with the program" {
    start_pyroscope --answer 503 503
    start_service live
    ask_service w
    push --follow --interval 50ms --retries 0 --focus '^nap$' live 2>notices {REQUESTS}>&- 3>&- &
    FOLLOWER=$!
    wait_for_requests 3
    ask_service ww
    stop_service
    wait "$FOLLOWER"
    sent_matches live idle
    grep -q 'kept for the next try' notices
}

@test "--follow sends what is left when it is told to stop" {
    start_pyroscope
    start_service live
    ask_service w
    "$SHIFTPROF" push --pyroscope "$URL" --follow --interval 2m --state idle live {REQUESTS}>&- 3>&- &
    FOLLOWER=$!
    wait_for_requests 1
    ask_service w
    kill -TERM "$FOLLOWER"
    wait "$FOLLOWER"
    stop_service
    sent_matches live idle
}
