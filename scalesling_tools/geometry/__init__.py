"""Exact plane geometry, as pure functions. x runs right and y down."""
