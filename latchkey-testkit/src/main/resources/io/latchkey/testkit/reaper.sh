#!/bin/sh
# Cleans up after a JVM, however it ends: its end closes this script's input.
# Argument: the folder to delete. Input: the ids of the processes to kill, one whole list a line.
trap '' HUP INT TERM
pids=
while read -r line; do
  pids=$line
done
for pid in $pids; do
  kill -KILL "$pid"
  rm -f "/dev/shm/faketime_shm_$pid" "/dev/shm/sem.faketime_sem_$pid"
done
# A dying server may still create a file.
rm -rf "$1" || { sleep 1 && rm -rf "$1"; }
