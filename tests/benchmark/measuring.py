"""Times and memory, and their printing as Markdown."""

import gc
import time
import tracemalloc


def best_times(*jobs, budget=2.0):
    """Run the jobs in turns, so that they share the machine's moods. Return each one's best."""
    times = [[] for _ in jobs]
    for turn in range(5):
        for job, own in zip(jobs, times, strict=True):
            if turn and sum(own) > 2 * budget:
                continue
            gc.collect()
            time.sleep(0.2)  # lets another library's idle threads stop spinning
            began = time.perf_counter()
            while True:
                start = time.perf_counter()
                job()
                own.append(time.perf_counter() - start)
                if time.perf_counter() - began > budget / 5:
                    break
    return [min(own) for own in times]


def traced(job):
    """Return a job's result, and the most megabytes that Python and numpy held for it."""
    tracemalloc.start()
    result = job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, peak / 1e6


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
