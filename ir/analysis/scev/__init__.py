"""Scalar evolution: integers and addresses as uniqued expressions, and the trip counts of loops."""
