def check() -> None:
    raise SystemExit("not written yet")
