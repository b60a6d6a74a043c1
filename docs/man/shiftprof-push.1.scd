Sends a run to a Grafana Pyroscope server, as a profile for each state: once, or with *--follow* for
as long as the program runs. Large profiles are split, failures that may pass are retried, and
whatever the server refuses is reported.

There is no default URL. Credentials come from the environment: *PYROSCOPE_BASIC_AUTH_USER* and
*PYROSCOPE_BASIC_AUTH_PASSWORD*, and *PYROSCOPE_TENANT_ID* where there are several tenants.
