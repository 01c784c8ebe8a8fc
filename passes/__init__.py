"""The five loop transformations."""
