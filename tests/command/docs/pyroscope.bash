# A recording, a service that has just begun to be recorded, and a server at $URL.
load pyroscope
load service
record_service after ps
trap stop_pyroscope EXIT
start_pyroscope --login ann:secret
export PYROSCOPE_BASIC_AUTH_USER=ann PYROSCOPE_BASIC_AUTH_PASSWORD=secret
start_service live
ask_service p
printf pppppppppp >&"$REQUESTS"
exec {REQUESTS}>&-
