"""Runs a program on terms."""
