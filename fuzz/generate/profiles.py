"""Settings of the record that suit a pass. A profile is a list of them, of which each program takes one."""

from __future__ import annotations

from functools import cache
from typing import Any

from loopfuzz.fuzz.generate.config import Config, Setting, Swarmed, some

WIDEST = Config()


def _without(config: Config, names: str) -> Config:
    off: dict[str, Any] = dict.fromkeys(names.split(), 0.0)
    return config._replace(**off)


def _rarer(config: Config, factor: float, names: str) -> Config:
    """The same features in fewer programs: for a pass that they stop, they are its near misses."""
    changes: dict[str, Any] = {}
    for name in names.split():
        value = getattr(config, name)
        changes[name] = some(value.share * factor, value) if isinstance(value, Swarmed) else value * factor
    return config._replace(**changes)


_UNCOUNTABLE = "data_test float_test compound_test early_exit guard risky_test extended_test late_bound"
_ODD_COUNTERS = "count_down other_start other_step extreme_counter top_tested tests_phi pointer_test"
_CONTROL = "conditional switch skip stray_loop"
_EFFECTS = "call block_move volatile assume"
_ODD_ADDRESSES = "indirect masked_index symbolic_offset symbolic_stride chosen_base local_array cursor"
_DEPENDENCES = "neighbour fixed_access cell mixed_width same_base strided descending stored_reduction"

# Our own passes are also proved by the solver, so their programs keep to what it decides quickly.
_OWN = _without(WIDEST, "floats float_test tbaa metadata must_progress early_widenable")
_OWN = _rarer(_OWN, 0.4, "call volatile block_move local_array group data_test")

_LICM = _OWN._replace(
    vectors=some(0.9),
    insert_chain=16.0,
    lanes=(4, 4, 4, 2, 3, 8),
    extract=1.5,
    invariant=some(0.7, 2.0),
    more_widths=0.2,
    loopless=0.0,
    statements=(1, 2),
    compound=0.4,
    repeated_lane=0.3,
    odd_lane=some(0.6, 0.25),
    lane_type=some(0.7, 0.5),
    chain_user=some(0.5, 0.3),
)

_VECTORIZE = _rarer(_OWN, 0.12, f"{_UNCOUNTABLE} {_CONTROL} {_ODD_ADDRESSES} {_DEPENDENCES} vectors group")
_VECTORIZE = _rarer(
    _VECTORIZE, 0.25, f"{_ODD_COUNTERS} odd_reduction extra_user odd_induction follower"
)._replace(
    loopless=0.0,
    nest=0.05,
    sibling=0.03,
    counter_widths=(64, 64, 64, 64, 64, 32, 32, 8),
    constant_trips=0.2,
    more_widths=0.15,
    recurrence=some(0.92, 0.75),
    cyclic=0.1,
    reduce=some(0.35, 2.0),
    move=some(0.7, 3.0),
    noalias=0.97,
    live_out=some(0.7, 0.6),
    around=0.1,
    arrays=2,
    statements=(1, 4),
    compound=0.4,
)

_FUSE = _rarer(_OWN, 0.1, f"{_UNCOUNTABLE} {_ODD_ADDRESSES} top_tested pointer_test triangular vectors group")
_FUSE = _rarer(_FUSE, 0.4, f"{_CONTROL} {_ODD_COUNTERS} guarded recurrence induction divide")._replace(
    loopless=0.0,
    sibling=1.0,
    same_shape=0.9,
    nest=0.3,
    deep_nest=0.1,
    perfect=some(0.3),
    shared_exit=0.1,
    constant_trips=0.5,
    inner_constant_trips=0.85,
    counter_widths=(64, 64, 64, 64, 32),
    statements=(1, 2),
    compound=0.3,
    more_widths=0.1,
    around=0.25,
    noalias=0.97,
    load=6.0,
    new_array=0.4,
    neighbour=some(0.5, 0.5),
    descending=some(0.25, 0.8),
    mixed_width=some(0.2, 0.4),
    live_out=some(0.4, 0.5),
    result_reused=some(0.3, 0.7),
    column_first=some(0.1, 0.5),
)

_COUNTING = _rarer(WIDEST, 0.3, f"vectors group load floats {_ODD_ADDRESSES} {_DEPENDENCES}")._replace(
    counter_widths=(8, 8, 16, 32, 32, 32, 64, 64),
    statements=(0, 2),
    constant_trips=0.45,
    extreme_counter=some(0.35, 0.8),
    other_start=some(0.6, 0.7),
    other_step=some(0.4, 0.8),
    top_tested=some(0.35, 0.8),
    compound_test=some(0.25, 0.8),
    extended_test=some(0.2, 0.8),
    late_bound=some(0.2, 0.6),
    early_exit=some(0.35, 3.0),
    induction=some(0.7, 0.6),
    live_out=0.65,
    counter=3.0,
    twin=some(0.4, 2.5),
    divide=some(0.4, 2.0),
    invariant=some(0.5, 2.5),
    flags=some(0.7, 0.35),
    around=0.4,
    noundef=some(0.4, 0.7),
)

_SCEV_EXPAND = _without(
    _COUNTING, "floats float_test tbaa metadata must_progress early_widenable guard"
)._replace(
    loopless=0.3,
    nest=0.12,
    widths=(8, 8, 16, 32, 64),
    more_widths=0.15,
    arguments=4,
    constant_trips=0.15,
    zero_shield=some(0.6, 10.0),
    late_bound=some(0.45, 0.6),
    early_exit=some(0.5, 5.0),
    counted_exit=0.85,
    own_exit=0.1,
    risky_operand=some(0.5, 0.7),
    noundef=some(0.3, 0.5),
)

_PREDICATE = _rarer(_OWN, 0.2, f"{_UNCOUNTABLE} other_step top_tested pointer_test vectors group")._replace(
    loopless=0.0,
    nest=0.12,
    sibling=0.05,
    counter_widths=(32, 32, 64, 8, 8, 16),
    constant_trips=0.1,
    guard=14.0,
    plain_check=some(0.1, 0.5),
    count_down=0.35,
    tests_phi=0.45,
    other_start=0.5,
    variable_start=0.7,
    inclusive=0.35,
    not_equal=0.2,
    risky_test=0.35,
    early_step=0.4,
    late_bound=some(0.45, 0.5),
    risky_operand=some(0.6, 0.7),
    noundef=some(0.4, 0.6),
    compound=0.35,
)

_LLVM_VECTORIZE = _rarer(WIDEST, 0.25, f"{_UNCOUNTABLE} {_EFFECTS} vectors stray_loop extra_user odd_width")
_LLVM_VECTORIZE = _rarer(
    _LLVM_VECTORIZE, 0.6, f"{_DEPENDENCES} {_ODD_ADDRESSES} odd_induction cyclic"
)._replace(
    loopless=0.0, nest=0.06, sibling=0.04, constant_trips=0.0, inner_constant_trips=0.0, statements=(2, 4)
)

# What the vectoriser's analyses see less of: memory idioms in company, and constant trip counts.
_LLVM_MEMORY = _rarer(WIDEST, 0.3, f"{_UNCOUNTABLE} {_ODD_COUNTERS} vectors divide intrinsic")._replace(
    loopless=0.0,
    nest=0.1,
    statements=(2, 4),
    compound=0.25,
    more_widths=0.25,
    load=7.0,
    move=some(0.6, 4.0),
    neighbour=some(0.65, 0.55),
    strided=some(0.35, 0.8),
    cell=some(0.3, 0.4),
    mixed_width=some(0.25, 0.35),
    symbolic_offset=some(0.3, 0.35),
    indirect=some(0.2, 0.3),
    masked_index=some(0.2, 0.35),
    stored_reduction=some(0.4, 0.8),
    dereferenceable=some(0.25, 0.9),
    local_array=some(0.15, 0.6),
    tbaa=some(0.08),
    group=some(0.15, 4.0),
    overwrite=0.7,
)

_LLVM_NEST = _rarer(WIDEST, 0.25, f"{_UNCOUNTABLE} {_ODD_COUNTERS} {_CONTROL} {_EFFECTS} {_ODD_ADDRESSES}")
_LLVM_NEST = _rarer(_LLVM_NEST, 0.3, "guarded recurrence induction live_out group divide")._replace(
    loopless=0.0,
    nest=1.0,
    deep_nest=0.15,
    perfect=some(0.8),
    sibling=0.03,
    around=0.1,
    counter_widths=(64, 64, 64, 32),
    constant_trips=0.6,
    trips=(4, 2, 3, 4, 5, 8, 9),
    statements=(1, 2),
    compound=0.3,
    rows=0.9,
    column_first=some(0.6, 0.9),
    neighbour=some(0.55, 0.5),
    noalias=some(0.9),
    compound_test=some(0.1, 0.5),
    chosen_base=some(0.08, 0.8),
)

_LLVM_FUSE = _FUSE._replace(guarded=some(0.3), other_guard=0.4, same_shape=0.8)

_LLVM_BRANCHES = WIDEST._replace(
    loopless=0.0,
    conditional=some(0.85, 6.0),
    switch=some(0.15, 2.0),
    early_exit=some(0.35, 3.0),
    skip=some(0.2, 2.0),
    call=some(0.15, 2.0),
    counter_compare=some(0.7, 6.0),
    invariant_condition=some(0.6, 5.0),
    cell=some(0.4, 0.5),
    risky_operand=some(0.4, 0.6),
    dereferenceable=some(0.3, 0.9),
    compound=0.4,
)

_LLVM_GUARDS = _PREDICATE._replace(
    nest=0.3, plain_check=some(0.5, 0.8), early_widenable=some(0.4, 0.5), widenable=0.7, risky_test=0.1
)

_LLVM_IDIOMS = _rarer(WIDEST, 0.3, f"{_CONTROL} early_exit recurrence vectors top_tested")._replace(
    loopless=0.0,
    statements=(0, 1),
    data_test=some(0.45),
    move=12.0,
    block_move=some(0.25, 8.0),
    volatile=some(0.08, 0.7),
    reuse=0.2,
    odd_reduction=some(0.7, 0.9),
)

_LLVM_GROUPS = _rarer(WIDEST, 0.3, f"{_CONTROL} {_UNCOUNTABLE} {_ODD_ADDRESSES} divide")._replace(
    loopless=0.6,
    nest=0.05,
    statements=(1, 2),
    group=20.0,
    load=6.0,
    reuse=0.3,
    more_widths=0.65,
    cast=some(0.8, 5.0),
    intrinsic=some(0.35, 2.0),
    floats=some(0.15),
    vectors=some(0.2),
)

_LLVM_VECTORS = _rarer(WIDEST, 0.3, f"{_CONTROL} {_UNCOUNTABLE} {_ODD_ADDRESSES}")._replace(
    loopless=0.7,
    nest=0.05,
    vectors=1.0,
    statements=(1, 2),
    compound=0.6,
    extract=6.0,
    bitcast=some(0.5, 3.0),
    pack=some(0.2, 4.0),
    group=some(0.2, 3.0),
    dereferenceable=some(0.4),
    overwrite=0.8,
)

_OWN_PROFILES = {
    "licm": (_LICM,),
    "vectorize": (_VECTORIZE,),
    "fuse": (_FUSE,),
    "scev-expand": (_SCEV_EXPAND,),
    "predicate": (_PREDICATE,),
}
_LLVM_PROFILES = {
    "llvm-vectorize": (_LLVM_VECTORIZE,),
    "llvm-memory": (_LLVM_MEMORY,),
    "llvm-counting": (_COUNTING,),
    "llvm-branches": (_LLVM_BRANCHES,),
    "llvm-nest": (_LLVM_NEST,),
    "llvm-fuse": (_LLVM_FUSE,),
    "llvm-guards": (_LLVM_GUARDS,),
    "llvm-idioms": (_LLVM_IDIOMS,),
    "llvm-groups": (_LLVM_GROUPS,),
    "llvm-vectors": (_LLVM_VECTORS,),
}
CONFIGS: dict[str, tuple[Config, ...]] = {
    **_OWN_PROFILES,
    "mixed": (*(config for configs in _OWN_PROFILES.values() for config in configs), _OWN),
    "llvm": (*(config for configs in _LLVM_PROFILES.values() for config in configs), *(WIDEST,) * 4),
    **_LLVM_PROFILES,
}


@cache
def settings(profile: str) -> tuple[Setting, ...]:
    return tuple(map(Setting, CONFIGS[profile]))
