"""Makes failures small: the program by `shrinker` and its steps, the pipeline by `blame`. Start at `reduce`."""
