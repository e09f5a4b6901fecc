"""What a process keeps in memory between requests."""

import weakref

import pytest


class Value:
    pass


def test_a_value_is_built_once_for_a_stamp(workspace):
    first = workspace.cached("key", 1, Value)
    assert workspace.cached("key", 1, Value) is first
    assert workspace.cached("key", 2, Value) is not first


def test_a_value_that_is_no_longer_asked_for_is_let_go(workspace):
    forgotten, used = (weakref.ref(workspace.cached(key, None, Value)) for key in ("forgotten", "used"))
    for dataset in range(1000):
        workspace.cached(dataset, None, Value)
        workspace.cached("used", None, Value)
    assert forgotten() is None
    assert used() is not None


def test_a_failed_build_leaves_no_outdated_value(workspace):
    workspace.cached("key", 1, lambda: "old")
    with pytest.raises(ZeroDivisionError):
        workspace.cached("key", 2, lambda: 1 / 0)
    assert workspace.cached("key", 2, lambda: "new") == "new"
