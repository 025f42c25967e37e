"""Child processes, which answer each line with another and never outlive their parent.

Nothing forks, so they run alike on every system, and under any interpreter.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
import weakref
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from .errors import MpbcnerError, MpbcnerWarning

_SECONDS_TO_STOP = 3
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"

_Requests = SimpleQueue[tuple[bytes, Future[bytes]] | None]


class Child:
    """It ends at `stop`, or when it is no longer referenced. It must end when its input does."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        """`options` are Popen's."""
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )
        self._requests, self._owner = _Requests(), os.getpid()
        self.stop = weakref.finalize(self, _stop, self.process, self._requests, self._owner)
        threading.Thread(target=_talk, args=(self.process, self._requests), daemon=True).start()

    @property
    def is_running(self) -> bool:
        """Not for a copy that spaCy has forked, which would share the pipes."""
        return os.getpid() == self._owner and self.process.poll() is None

    def ask(self, request: bytes) -> Future[bytes]:
        """The answer is a line, which lacks its line break if the child has ended."""
        self._requests.put((request, answer := Future[bytes]()))
        return answer


def start_child(work: Callable[[Any], Any], item: Any) -> Child:
    """Do `work(item)` in the background. Both must pickle."""
    child = _start_python(pickle.dumps(work))
    child.ask(_to_line(item)).add_done_callback(lambda _: child.stop())
    return child


def map_in_children(work: Callable[[Any], Any], items: Iterable[Any], count: int) -> Iterator[Any]:
    """In order, and reading only a little ahead. Each child has one thread and a copy of `work`."""
    pickled, environment = pickle.dumps(work), os.environ | {"OMP_NUM_THREADS": "1"}
    children: list[Child] = []
    waiting: deque[Future[bytes]] = deque()
    try:
        for number, item in enumerate(items):
            if number < count:
                children.append(_start_python(pickled, env=environment))
            waiting.append(children[number % count].ask(_to_line(item)))
            while waiting and (waiting[0].done() or len(waiting) > 2 * count):
                yield _result(waiting.popleft())
        yield from map(_result, waiting)
    finally:
        for child in children:
            child.stop()


def serve() -> None:
    """The program of a child that runs our own code. Its input starts with the pickled work."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets it too, and stops us.
    # Libraries print, and on Windows some cannot load while a thread reads standard input.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with warnings.catch_warnings(action="ignore"):
        work, lines = pickle.load(requests), SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(requests, lines), daemon=True).start()
    answer = b"ready\n"
    while True:
        answers.write(answer)
        answers.flush()
        with warnings.catch_warnings(record=True) as caught:
            try:
                result = work(_from_line(lines.get()))
            except MpbcnerError as error:
                result = error
        answer = _to_line(
            (result, [one.message for one in caught if one.category is MpbcnerWarning])
        )


def _start_python(work: bytes, **options: Any) -> Child:
    child = Child([sys.executable, "-c", _PROGRAM, *sys.path], **options)
    child.ask(work)
    return child


def _listen(requests: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    for line in requests:
        lines.put(line)
    os._exit(1)  # Even a parent that was killed closes the pipe.


def _talk(process: subprocess.Popen[bytes], requests: _Requests) -> None:
    """In a thread, since writing can block as well as reading."""
    assert process.stdin and process.stdout
    with suppress(OSError), process.stdin, process.stdout:
        for request, answer in iter(requests.get, None):
            try:
                process.stdin.write(request)
                process.stdin.flush()
                answer.set_result(process.stdout.readline())
            except OSError:
                answer.set_result(b"")


def _stop(process: subprocess.Popen[bytes], requests: _Requests, owner: int) -> None:
    if os.getpid() == owner:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_STOP)
        process.kill()
        process.wait()
        requests.put(None)


def _result(answer: Future[bytes]) -> Any:
    if not (line := answer.result()).endswith(b"\n"):
        raise MpbcnerError("workflow:child_ended")
    result, caught = _from_line(line)
    for warning in caught:
        warnings.warn(warning, stacklevel=1)
    if isinstance(result, MpbcnerError):
        raise result
    return result


def _to_line(value: Any) -> bytes:
    return b64encode(pickle.dumps(value)) + b"\n"


def _from_line(line: bytes) -> Any:
    return pickle.loads(b64decode(line))
