import pytest

from loopfuzz import (
    InputError,
    Verdict,
    assert_refines,
    check,
    make_target,
    parse,
    print_module,
    run_campaign,
)
from tests.loopfuzz.support import DOUBLE, SAME_LANE, SHIFT, STRICT, UNDOMINATED, straight


def test_check_changes_nothing_that_it_is_given():
    module = parse(SAME_LANE)
    before = print_module(module)
    assert check(module, make_target(plant="I1")).verdict is Verdict.REFUTED
    assert print_module(module) == before


def test_an_invalid_source_is_bad_input():
    with pytest.raises(InputError, match="<string>:2"):
        check(straight("f", UNDOMINATED), straight("f", DOUBLE))


def test_assert_refines():
    assert_refines(straight("f", DOUBLE), straight("f", SHIFT), require="proved")
    with pytest.raises(AssertionError, match=r"refuted \(poison\)(?s:.*)%x = "):
        assert_refines(straight("f", DOUBLE), straight("f", STRICT))
    with pytest.raises(AssertionError, match="wanted tested or better"):
        assert_refines(straight("f", "udiv i8 %x, 0"), straight("f", SHIFT))


def test_a_closure_can_be_fuzzed():
    flag = "nsw"

    def overconfident(function):
        return print_module(function.module).replace("add i", f"add {flag} i")

    summary = run_campaign(overconfident, seed=1, max_findings=1, jobs=1, shrink=False)
    assert flag in summary.findings[0].files["tgt.ll"]
