import os
import signal
import subprocess
import sys
import time
import warnings

import pytest

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.core.children import map_in_children, start_child


def work(item):
    print("A library's chatter is no answer.")
    if item == "warn":
        warnings.warn(MpbcnerWarning("core:no_space"), stacklevel=1)
    if item == "refuse":
        raise MpbcnerError("core:read_only")
    if item == "die":
        os._exit(1)
    return item, os.getpid(), os.environ["OMP_NUM_THREADS"]


def test_answers_keep_their_order_and_little_is_read_ahead(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    given = [f"第{number}行\n" * 20_000 for number in range(20)]
    answers = map_in_children(work, unread := iter(given), 2)
    first = next(answers)
    assert unread.__length_hint__() >= 15
    items, children, threads = zip(first, *answers, strict=True)
    assert list(items) == given and set(threads) == {"1"}
    assert len({*children} - {os.getpid()}) == 2
    for child in set(children):
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)


def test_warnings_errors_and_a_death_reach_the_parent():
    with pytest.warns(MpbcnerWarning, match="space"), pytest.raises(MpbcnerError, match="only"):
        list(map_in_children(work, ["warn", "refuse"], 1))
    with pytest.raises(MpbcnerError, match="lack of memory"):
        list(map_in_children(work, ["die", "more"], 1))


def test_a_child_ends_with_its_work_or_when_it_is_stopped():
    done, busy = start_child(time.sleep, 0), start_child(time.sleep, 600)
    done.process.wait(60)
    assert busy.is_running and not done.is_running
    busy.stop()
    assert busy.process.returncode == -signal.SIGTERM


def sleep_aloud(seconds):
    print("asleep", flush=True)
    time.sleep(seconds)


def test_a_busy_child_ends_with_a_parent_that_is_killed():
    code = f"from {__name__} import *; child = start_child(sleep_aloud, 100); time.sleep(100)"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline() == b"asleep\n"
        parent.kill()
        parent.communicate(timeout=30)  # It ends once no child holds the pipe.
