"""Refinement by symbolic execution and Z3."""
