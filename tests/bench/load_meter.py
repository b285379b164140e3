"""The processor time and the memory of a running judge."""

from collections import Counter
from contextlib import suppress
from statistics import median
from threading import Event, Thread

import psutil

MOST_MEGABYTES = 250
MOST_GROWTH = 0.05


class Meter:
    def __init__(self, cluster):
        self._parts = {name: psutil.Process(cluster.processes[name].pid) for name in cluster.parts}
        self._sizes, self._done = {name: [] for name in self._parts}, Event()

    def __enter__(self):
        self._before = self._cpu()
        self._thread = Thread(target=self._watch)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._done.set()
        self._thread.join()

    def _watch(self):
        while not self._done.wait(0.5):
            for name, process in self._parts.items():
                self._sizes[name].append(process.memory_info().rss / 1e6)

    def _cpu(self):
        spent, us = Counter(), psutil.Process()
        names = {process.pid: name.partition("-")[0] for name, process in self._parts.items()}
        for process in (us, *us.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                name = "relay and clients" if process is us else names.get(process.pid)
                spent[name or process.name()] += sum(process.cpu_times()[:4])
        return spent

    def cpu(self):
        """Seconds so far, with those of PostgreSQL, Redis, the relay and the clients."""
        return self._cpu().total() - self._before.total()

    def shares(self):
        """Which kinds of process have spent them."""
        spent = self._cpu() - self._before
        shares = ((name, seconds / spent.total()) for name, seconds in spent.most_common())
        return ", ".join(f"{name} {share:.0%}" for name, share in shares if share >= 0.01)

    def memory(self):
        """Each process's peak, and its growth from the middle third of the run to the last."""
        told, holds = [], True
        for name, sizes in self._sizes.items():
            third = len(sizes) // 3
            growth = median(sizes[2 * third :]) / median(sizes[third : 2 * third + 1]) - 1
            told.append(f"{name} {max(sizes):.0f} MB ({growth:+.1%})")
            holds &= max(sizes) <= MOST_MEGABYTES and growth <= MOST_GROWTH
        return f"memory: {', '.join(told)}", holds
