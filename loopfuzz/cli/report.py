def report() -> None:
    raise SystemExit("not written yet")
