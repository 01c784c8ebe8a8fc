def reduce() -> None:
    raise SystemExit("not written yet")
