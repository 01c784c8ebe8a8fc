"""Proofs for every trip count, by induction over paired loops."""
