"""The bounded check: every case, up to a number of iterations."""
