"""Loop predication: range checks in guards become loop-invariant."""
