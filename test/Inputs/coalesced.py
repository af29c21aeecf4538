"""Checks the simulator's counts: a request is contiguous, so it wastes at most a sector at its two ends."""

import json
import sys

with open(sys.argv[1]) as counts:
    launches = [json.loads(line) for line in counts]
assert launches
for launch in launches:
    for way in ("load", "store"):
        assert launch[f"{way}_sectors"] <= launch[f"{way}_bytes"] / 32 + launch[f"{way}_requests"], launch
