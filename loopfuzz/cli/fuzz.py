def fuzz() -> None:
    raise SystemExit("not written yet")
