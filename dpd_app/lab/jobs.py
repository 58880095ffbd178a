"""Studies in the background. Users who ask for the same study share it, and it runs only while
one of them is watching: a stop, a newer design and a closed tab all end the watch."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

import dpd_core as dpd
from dpd_app.cache import Cache
from dpd_app.lab import workers
from dpd_core.studies.design import Study

BUDGET = 300.0  # seconds of one core, for one study
PATIENCE = 10.0  # seconds after a watcher's last look

_POOL = workers.Workers(workers.COUNT)
_JOBS = Cache(48)


@dataclass(frozen=True)
class Order:
    """Everything that a result depends on."""

    study: Study
    repeats: int
    seed: int


class Job:
    """One order's latest result. When its last watcher leaves it pauses, and loses nothing."""

    def __init__(self, order: Order) -> None:
        self.order = order
        self.result: dpd.StudyResult | None = None
        self.failures: int = 0
        self.running = False
        self._steps = self._begin()
        self._looks: dict[object, float] = {}
        self._lock = threading.Lock()

    def look(self, watcher: object) -> dpd.StudyResult | None:
        """The result so far. Looking starts the job, and keeps it going."""
        with self._lock:
            if not (self.result and self.result.complete):
                self._looks[watcher] = time.monotonic()
                if not self.running:
                    self.running = True
                    threading.Thread(target=self._work, daemon=True).start()
        return self.result

    def leave(self, watcher: object) -> None:
        with self._lock:
            self._looks.pop(watcher, None)

    def _begin(self) -> Iterator[dpd.StudyResult]:
        # With so few samples in the queue, the studies of a whole class take turns.
        return dpd.iter_study(
            self.order.study, self.order.repeats, seed=self.order.seed,
            executor=_POOL, in_flight=workers.COUNT + 1, budget=BUDGET,
        )  # fmt: skip

    def _work(self) -> None:
        while self._goes_on():
            try:
                self.result = next(self._steps)
            except Exception:
                logging.getLogger(__name__).exception("A study failed")
                with self._lock:
                    self._steps, self._looks = self._begin(), {}
                    self.failures += 1

    def _goes_on(self) -> bool:
        with self._lock:
            recent = time.monotonic() - PATIENCE
            if self.result and self.result.complete:
                self._looks = {}
            self._looks = {who: when for who, when in self._looks.items() if when > recent}
            self.running = bool(self._looks)
            return self.running


class Watch:
    """One user's view of a job, which holds still once they stop it."""

    def __init__(self, order: Order) -> None:
        self.job = _JOBS.get(order, lambda: Job(order))
        self.result = self.job.result
        self.resume()

    @property
    def active(self) -> bool:
        return not self.stopped and not (self.result and self.result.complete)

    def refresh(self) -> None:
        if self.active and self.job.failures > self._failures:
            self.stopped = self.failed = True
        if self.active:
            self.result = self.job.look(self)

    def stop(self) -> None:
        self.stopped = True
        self.job.leave(self)

    def resume(self) -> None:
        self.stopped = self.failed = False
        self._failures: int = self.job.failures
