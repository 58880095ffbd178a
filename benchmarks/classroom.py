"""A class on one new server: errors, waiting times and the server's memory. Needs Linux.

    python -m benchmarks.classroom [--seconds 180] [--beside upload|study] [--pages curves ...]

Each student opens a page on its default simulation and acts every two seconds: four moves of a
tuning slider to one of the contamination, each to a random stop. An answer is complete when the
frame has arrived and the page has run after the release. It is timed from when the action was due,
so a server that falls behind is charged for it. In between, students fetch frames ahead as a
browser does.
"""

import argparse
import asyncio
import itertools
import os
import random
import time
from pathlib import Path

import numpy as np

from benchmarks import dashboard
from benchmarks.student import student

PERIOD = 2.0
PAGES = ("curves", "distributions", "curves", "selection", "curves", "densities")


async def attend(port, page, seed, end, record):
    rng = random.Random(seed)
    await asyncio.sleep(rng.uniform(0, PERIOD))
    async with student(port, page) as user:
        start = time.monotonic()
        await user.run()
        record["First page"].append(time.monotonic() - start)
        due = time.monotonic() + rng.uniform(0, PERIOD)
        for turn in itertools.count(seed):
            if due > end:
                break
            await asyncio.sleep(due - time.monotonic())
            counts = {slider["name"]: len(slider["stops"]) for slider in user.chart["sliders"]}
            contaminates = turn % 5 == 0 and "share" in counts
            name = "share" if contaminates else rng.choice(sorted(counts.keys() - {"share"}))
            stop = rng.randrange(counts[name])
            await user.frame(user.chart["positions"] | {name: stop})
            record["Chart"].append(time.monotonic() - due)
            await user.release(name, stop)
            record["Chart and page"].append(time.monotonic() - due)
            due += PERIOD
            async for _ in user.look_ahead(name, counts[name]):
                if time.monotonic() > due:
                    break
        return user.errors


async def upload(port, end, content):
    """One more user, who has a million rows fitted again and again."""
    async with student(port, "curves") as user:
        await user.run()
        times = []
        while (start := time.monotonic()) < end:
            await user.upload(f"{len(times)}.csv", content)
            times.append(time.monotonic() - start)
        print(f"Beside them: {len(times)} uploads, a median of {np.median(times):.1f} s each")
        return user.errors


async def study(port, end):
    """One more user, who watches a long study."""
    async with student(port, "lab", "lab=curves&study_repeats=1000") as user:
        await user.run()
        while time.monotonic() < end:
            await asyncio.sleep(user.timer.interval)
            await user.run(user.timer.fragment_id)
        print(f"Beside them: a study at “{user.texts[-1]}”")
        return user.errors


def usage(process):
    """The server's resident megabytes, and its processor seconds so far."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6, seconds


async def lesson(port, process, options, content):
    record = {"First page": [], "Chart": [], "Chart and page": []}
    end, samples = time.monotonic() + options.seconds, [usage(process)]
    pages = itertools.islice(itertools.cycle(options.pages), options.students)
    users = [attend(port, page, seed, end, record) for seed, page in enumerate(pages)]
    if options.beside:
        users.append(upload(port, end, content) if content else study(port, end))
    everyone = asyncio.gather(*users)
    for _ in range(6):
        await asyncio.sleep(options.seconds / 6)
        samples.append(usage(process))
    errors = list(itertools.chain(*await everyone))

    print("| Wait for | Count | Median, ms | 95%, ms | Longest, ms | Within 1 s |")
    print("|---|---|---|---|---|---|")
    for name, waits in record.items():
        cells = " | ".join(f"{1000 * wait:.0f}" for wait in np.percentile(waits, [50, 95, 100]))
        print(f"| {name} | {len(waits)} | {cells} | {np.mean(np.less(waits, 1)):.1%} |")
    print(f"Errors: {len(errors)}", *set(errors))
    print("Memory at the start and after each sixth, MB:", *(f"{mb:.0f}" for mb, _ in samples))
    busy = (samples[-1][1] - samples[0][1]) / options.seconds
    print(f"The server used {busy:.0%} of one core; {dashboard.load()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--pages", nargs="+", default=PAGES, help="dealt out in turn")
    parser.add_argument("--beside", choices=["upload", "study"], help="what one more user does")
    options = parser.parse_args()
    content = dashboard.csv_file(1_000_000) if options.beside == "upload" else None
    with dashboard.serve() as (port, process):
        asyncio.run(lesson(port, process, options, content))


if __name__ == "__main__":
    main()
