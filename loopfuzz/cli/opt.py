def opt() -> None:
    raise SystemExit("not written yet")
