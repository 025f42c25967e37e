"""A child process that answers each line of JSON with another."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import weakref
from typing import IO, Any

from ...core.errors import MpbcnerError

_LOG_LINES = 5


class Worker:
    """It ends when it fails, when it is no longer referenced, or with this process."""

    def __init__(self, name: str, command: list[str], *, timeout: float, remedy: str) -> None:
        self._name, self._timeout, self._remedy = name, timeout, remedy
        self._owner = os.getpid()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `_stop`)
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log
            )
        except OSError as error:
            self._log.close()
            raise MpbcnerError(
                f"Cannot start {name} with {command[0]}: {error.strerror}. {remedy}"
            ) from None
        self._stop = weakref.finalize(self, _stop, self._process, self._log, self._owner)

    @property
    def is_usable(self) -> bool:
        """A forked copy must start its own, or two would read one pipe."""
        return self._stop.alive and os.getpid() == self._owner

    def ask(self, request: Any) -> Any:
        answers: queue.Queue[bytes] = queue.Queue()
        # Writing can block as well as reading, so both run under the timeout.
        threading.Thread(
            target=_exchange, args=(self._process, request, answers), daemon=True
        ).start()
        try:
            line = answers.get(timeout=self._timeout)
            if line:
                return json.loads(line)
            status = self._process.wait(self._timeout)
            how = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
            failure = f"{how}. {self._remedy}"
        except (queue.Empty, subprocess.TimeoutExpired):
            failure = (
                f"gave no answer in {self._timeout:g} seconds. If it is only slow, raise `timeout`."
            )
        except ValueError:
            failure = f"answered {line!r:.80}, which is not JSON. {self._remedy}"
        except KeyboardInterrupt:
            self._stop()  # Its late answer would be taken for the next request's.
            raise
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip().splitlines()[-_LOG_LINES:]
        self._stop()
        raise MpbcnerError("\n".join([f"{self._name} {failure}", *(f"  {one}" for one in log)]))


def _exchange(process: subprocess.Popen[bytes], request: Any, answers: queue.Queue[bytes]) -> None:
    assert process.stdin is not None and process.stdout is not None
    try:
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        answers.put(process.stdout.readline())
    except (OSError, ValueError):
        answers.put(b"")


def _stop(process: subprocess.Popen[bytes], log: IO[bytes], owner: int) -> None:
    if os.getpid() == owner:
        process.kill()
        process.wait()
        log.close()
