"""A few low-priority processes that run every user's studies, clear of the server's GIL.

`ProcessPoolExecutor` will not do: its spawned workers run the `__main__` module again, which
under Streamlit is a script of the dashboard, and they outlive a server that is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

COUNT = min(max((os.cpu_count() or 1) - 1, 2), 4)
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Workers(ThreadPoolExecutor):
    """Each thread hands its calls to a process of its own, started when it is first needed."""

    def __init__(self, count: int) -> None:
        super().__init__(count, "study")
        self._own = threading.local()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future:
        return super().submit(self._call, pickle.dumps((function, arguments, named)))

    def _call(self, request: bytes) -> Any:
        process = getattr(self._own, "process", None) or _start()
        assert process.stdin and process.stdout
        self._own.process = None  # if it dies on this call, the next gets a new one
        process.stdin.write(request)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
        self._own.process = process
        if isinstance(answer, Exception):
            raise answer
        return answer


def _start() -> subprocess.Popen[bytes]:
    path = {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | path | dict.fromkeys(_ONE_THREAD, "1"),
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def _serve() -> None:
    """Answer calls until the server's end of the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.nice(10)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        try:
            function, arguments, named = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            answer = function(*arguments, **named)
        except Exception as error:
            answer = error
        answers.write(pickle.dumps(answer))
        answers.flush()


if __name__ == "__main__":
    _serve()
