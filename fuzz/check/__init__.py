"""The oracles, cheapest first: verifier, execution, solver."""
