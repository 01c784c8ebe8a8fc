def replay() -> None:
    raise SystemExit("not written yet")
