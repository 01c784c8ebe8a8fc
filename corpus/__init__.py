"""Seed programs and minimised reproducers."""
