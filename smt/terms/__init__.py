"""Hash-consed bit-vector terms, kept in a normal form so that equal values tend to be one object."""
