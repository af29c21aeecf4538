"""Runs the `dg` dialect as `dgc --emit=dg` prints it, with dense matrices in NumPy, and bounds the rounding error."""
