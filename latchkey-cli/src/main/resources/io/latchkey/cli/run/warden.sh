#!/bin/sh
# Sends signals for a JVM, and kills its command if that JVM dies: its end closes this script's input.
# Input, one order a line, each answered with an empty line:
#   WATCH PID...   the processes to kill at the end, in place of the earlier ones
#   SIGNAL PID...  send this signal
trap '' HUP INT QUIT TERM USR1 PIPE

# A terminal sends Ctrl-C to its whole foreground group, and many programs take a second one as "abort".
is_in_foreground() {
  case $(ps -o stat= -p "$1") in *+*) return 0 ;; *) return 1 ;; esac
}

watched=
while read -r order pids; do
  if [ "$order" = WATCH ]; then
    watched=$pids
  else
    for pid in $pids; do
      if [ "$order" != INT ] || ! is_in_foreground "$pid"; then kill -s "$order" "$pid"; fi
    done
  fi
  echo
done

# The list may be out of date. Stopped processes have no more children, so it can be completed before the kill.
found=$watched
while [ -n "$found" ]; do
  for pid in $found; do kill -s STOP "$pid"; done
  found=$(ps -A -o pid= -o ppid= | awk -v known=" $watched " 'index(known, " " $2 " ") && !index(known, " " $1 " ") {
    printf " %s", $1 }')
  watched=$watched$found
done
for pid in $watched; do
  kill -s KILL "$pid"
done
