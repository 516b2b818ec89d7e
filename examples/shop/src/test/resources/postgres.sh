#!/bin/sh
# Usage: postgres.sh BIN_DIRECTORY PORT
# Runs a throwaway PostgreSQL on loopback for the user "shop", whose password is the first line of standard input.
# It prints "ready", and removes the server when standard input closes: so also when its parent is killed.
set -eu
bin=$1
port=$2
home=$(mktemp -d)
cd "$home"

finish() {
  "$bin/pg_ctl" -D data -m immediate stop >/dev/null 2>&1 || true
  rm -rf "$home"
}
trap finish EXIT
trap exit HUP INT TERM PIPE

read -r password
printf '%s\n' "$password" >password
"$bin/initdb" -D data -U shop --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync >/dev/null
"$bin/pg_ctl" -D data -l log -w start \
  -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off" >/dev/null || {
  cat log >&2
  exit 1
}
echo ready
cat >/dev/null
