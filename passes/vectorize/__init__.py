"""Vectorisation of one-block loops with inductions, fixed-order recurrences and integer reductions."""
