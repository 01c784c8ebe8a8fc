"""Generate, transform, check, shrink and report."""
