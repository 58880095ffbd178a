"""One study run here, on a process pool and, if Dask is installed, on a local Dask cluster.

Prints each wall time, and fails unless every number is the same in all of them.
"""

import importlib.util
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, nullcontext

import dpd_core as dpd

STUDIES = (dpd.CurveStudy(), dpd.SelectionStudy())
REPEATS = 20
WORKERS = min(os.cpu_count() or 1, 8)


@contextmanager
def dask_cluster():
    from dask.distributed import Client, LocalCluster

    options = {"n_workers": WORKERS, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client.get_executor()


def main():
    spawn = multiprocessing.get_context("spawn")
    places = {"this process": nullcontext}
    places["process pool"] = lambda: ProcessPoolExecutor(WORKERS, spawn)
    if importlib.util.find_spec("distributed"):
        places["Dask cluster"] = dask_cluster
    first = {}
    for place, start in places.items():
        with start() as executor:
            for study in STUDIES:
                dpd.run_study(study, WORKERS, seed=1, executor=executor)  # lets workers import
                began = time.perf_counter()
                runs = dpd.run_study(study, REPEATS, executor=executor).runs
                spent = time.perf_counter() - began
                same = runs.equals(first.setdefault(study, runs))
                print(f"{type(study).__name__:15} {place:13} {spent:5.1f} s  identical: {same}")
                assert same


if __name__ == "__main__":
    main()
