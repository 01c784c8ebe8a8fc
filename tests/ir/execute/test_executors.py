from tests.ir.execute.executors import compare_executors


def test_interpreter_engine_and_native_code_agree_on_generated_programs():
    tally = compare_executors(range(120))
    assert set(tally) == {"programs", "engine runs", "engine runs with UB", "native runs"}
    assert min(tally["engine runs"], tally["native runs"]) > 200
