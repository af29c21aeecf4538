#!/usr/bin/env bash
# Checks the figure that an example printed after a label: within.sh LOG LABEL WANTED TOLERANCE.
# WANTED and TOLERANCE are expressions for awk, which also know pi.
set -euo pipefail
log=$1 label=$2 wanted=$3 tolerance=$4
got=$(sed -n "s/^$label: \(-\?[0-9][-+.e0-9]*\).*/\1/p" "$log")
if [[ -z $got ]] || ! awk "BEGIN { pi = atan2(0, -1); exit !(($got - ($wanted))^2 <= ($tolerance)^2) }"; then
  echo "$label is ${got:-missing or not a number}, not $wanted to within $tolerance, in:" >&2
  cat "$log" >&2
  exit 1
fi
