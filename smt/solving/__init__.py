"""The bridge to Z3."""
