"""Facts about a function that passes and checks ask for."""
