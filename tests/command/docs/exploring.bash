# A service that is still running, and recordings gathered from two machines.
load service
record_service fleet/host-1 pp SHIFTPROF_LABELS=version=1
record_service fleet/host-2 ss SHIFTPROF_LABELS=version=2
start_service service
ask_service ppppssss
