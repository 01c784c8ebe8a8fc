"""Turns failures into findings: one folder for each cause, with all that a bug report needs."""
