"""The counts of work behind tools/dev/counts."""
