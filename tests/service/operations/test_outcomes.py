from memory_oracle.base.errors import ErrorCode
from memory_oracle.operations.outcomes import as_problem


def test_a_bug_is_reported_without_its_details():
    problem = as_problem(KeyError("internals"))
    assert problem.code is ErrorCode.INTERNAL
    assert "internals" not in problem.detail
