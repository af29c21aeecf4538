#!/usr/bin/env bash
# Checks dgc's CUDA target on the first visible GPU, and then times it beside a device-to-device copy.
#
#   ./run [MEGABYTES]    that each right-hand side moves; by default 2000, far more than any cache holds
set -euo pipefail
cd "$(dirname "$0")"
megabytes=${1:-2000} wrong=0 untimed=0
[[ $megabytes =~ ^[1-9][0-9]*$ ]] || { echo "usage: $0 [MEGABYTES]" >&2 && exit 2; }

echo Answers
while read -r name arguments; do
  # shellcheck disable=SC2086 # they are several words
  if said=$("bin/$name" $arguments 2>&1); then
    printf '  %-28s right\n' "$name"
  else
    printf '  %-28s FAILED\n%s\n' "$name" "$said"
    [[ $said != *"there is no GPU"* ]] || exit 1
    wrong=$((wrong + 1))
  fi
done <checks.txt

heading=heading
while read -r name shape bytes; do
  if said=$("bin/time-$name" "$name" "$shape" "$bytes" "$megabytes" $heading); then
    printf '%s\n' "$said"
    heading=
  else
    printf '  %-28s NOT TIMED\n' "$name"
    untimed=$((untimed + 1))
  fi
done <benchmarks.txt

((wrong == 0)) || echo "$wrong of the answers were wrong."
((untimed == 0)) || echo "$untimed of the timings failed."
((wrong + untimed == 0))
