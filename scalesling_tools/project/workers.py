"""Runs one job on many levels, in worker processes where that is faster."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from scalesling_tools.model.errors import ConfigError, RunError
from scalesling_tools.project.discovery.scenes import is_passed_over, is_scene
from scalesling_tools.project.processors import processors
from scalesling_tools.project.target import Target

T = TypeVar("T")

# A worker takes about as long to start as this many ordinary levels take to check.
_LEVELS_PER_WORKER = 16
_LARGEST_BATCH = 16
# Windows refuses a larger pool.
_MOST_WORKERS = 61


def results_for(
    targets: Sequence[Target],
    job: Callable[[Target], T],
    if_killed: Callable[[Target], T],
    jobs: int | None,
    slow: bool = False,
) -> Iterator[T]:
    """One result a target, in the targets' order whatever the number of workers."""
    # An editor's scene is seldom at rest as it is saved, so it costs as much as many tidy levels.
    work = sum(
        _LEVELS_PER_WORKER if slow or is_scene(Path(target.path)) else 1
        for target in targets
        if not is_passed_over(target.candidate)
    )
    workers = min(jobs or min(processors(), work // _LEVELS_PER_WORKER), len(targets), _MOST_WORKERS)
    if workers <= 1:
        return (_guarded(job, target) for target in targets)
    return _in_workers(targets, partial(_guarded, job), if_killed, workers)


def _guarded(job: Callable[[Target], T], target: Target) -> T:
    try:
        return job(target)
    except (ConfigError, RunError):
        raise
    except Exception as failure:
        raise RunError(f"internal error on {target.path}: {failure!r}. This is a bug in scalesling") from failure


def _in_workers(
    targets: Sequence[Target], job: Callable[[Target], T], if_killed: Callable[[Target], T], workers: int
) -> Iterator[T]:
    from concurrent.futures.process import BrokenProcessPool  # Slow to import, and most runs need no workers.

    done = 0
    while done < len(targets):
        try:
            for result in _pool_map(targets[done:], job, workers):
                done += 1
                yield result
        except BrokenProcessPool:
            # Any level under way may have been the killer, so each of those gets a process to itself.
            for target in targets[done : done + _LARGEST_BATCH]:
                try:
                    yield from _pool_map([target], job, 1)
                except BrokenProcessPool:
                    yield if_killed(target)
                done += 1


def _pool_map(targets: Sequence[Target], job: Callable[[Target], T], workers: int) -> Iterator[T]:
    from concurrent.futures import ProcessPoolExecutor

    # Scenes differ too much in their cost to be handed out in batches.
    is_uneven = any(is_scene(Path(target.path)) for target in targets)
    batch = 1 if is_uneven else max(1, min(_LARGEST_BATCH, len(targets) // (4 * workers)))
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        try:
            yield from pool.map(job, targets, chunksize=batch)
        except BaseException:
            stop_workers()
            raise


def stop_workers() -> None:
    """Kill the workers. A pool would otherwise finish its levels first, and Ctrl-C would seem to hang."""
    if multiprocessing := sys.modules.get("multiprocessing"):
        for child in multiprocessing.active_children():
            child.kill()


def _start_worker() -> None:
    """Set a worker up to ignore Ctrl-C, and to exit if the main process is killed."""
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
