"""Signs that a campaign is wasting its time, which the user should hear of within seconds."""

from __future__ import annotations

from loopfuzz.fuzz.campaign.tally import Tally

_ENOUGH_UNANSWERED, _ENOUGH_IDLE = 20, 200
"""Programs after which each sign is no longer chance. Many a sound pass fires on one program in fifty."""


def _answers(tally: Tally) -> tuple[int, int]:
    """Of the programs that the target did something with, how many got an answer and how many did not."""
    answered = sum(tally.verdicts[verdict] for verdict in ("proved", "bounded", "tested", "refuted"))
    answered += tally.baseline["same output"] * bool(tally.changed)
    return answered, tally.verdicts["unsupported"] + tally.verdicts["unknown"]


def is_conclusive(tally: Tally) -> bool:
    """Whether finding nothing means anything."""
    answered, unanswered = _answers(tally)
    return answered >= max(1, unanswered)


def warnings(tally: Tally, ended: bool) -> dict[str, str]:
    """Each under a key that stays the same while its figures change."""
    answered, unanswered = _answers(tally)
    if unanswered > max(answered, 0 if ended else _ENOUGH_UNANSWERED):
        reason = "".join(f"; most often: {reason}" for reason, _ in tally.reasons.most_common(1))
        return {"unanswered": f"most of what the target makes cannot be read or checked{reason}"}
    if tally.programs < (1 if ended else _ENOUGH_IDLE):
        return {}
    if not tally.changed and not answered:
        return {"idle": f"the target has changed none of {tally.programs:,} programs; try another --profile"}
    if tally.baseline["same output"] == tally.programs:
        return {"same": f"the target and the baseline agree on all {tally.programs:,} programs"}
    return {}
