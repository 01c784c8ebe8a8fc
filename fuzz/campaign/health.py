"""Signs that a campaign is wasting its time, which the user should hear of within seconds."""

from __future__ import annotations

from loopfuzz.fuzz.campaign.tally import Tally

_ENOUGH = 200
"""Programs after which a bad sign is no longer chance."""


def warnings(tally: Tally, ended: bool) -> dict[str, str]:
    """Each under a key that stays the same while its figures change."""
    if tally.programs < (1 if ended else _ENOUGH):
        return {}
    found = {}
    unanswered = tally.verdicts["unsupported"] + tally.verdicts["unknown"]
    if unanswered > max(tally.changed, unanswered) / 2:
        reason = "".join(f"; most often: {reason}" for reason, _ in tally.reasons.most_common(1))
        found["unanswered"] = f"most of what the target makes cannot be read or checked{reason}"
    elif not tally.changed and not tally.verdicts["refuted"]:
        found["idle"] = f"the target has changed none of {tally.programs:,} programs; try another --profile"
    elif tally.baseline["same output"] == tally.programs:
        found["same"] = f"the target and the baseline agree on all {tally.programs:,} programs"
    return found
