#!/usr/bin/env python3
"""Independent FCFS, EASY and conservative scheduler for Standard Workload Format logs.

    reference_scheduler.py LOG PROCESSORS POLICY > starts.csv

Rules (all times are whole seconds, as in the log):
  * A job's size is field 5, else field 8. Jobs with no size, a negative run time, or a
    size above the machine's are left out.
  * Its estimate is field 9, else its run time, and never less than its run time.
  * The queue is ordered by submit time, then by position in the log.
  * At one instant all ends are handled, then all arrivals, then one scheduling pass.
  * Processors are interchangeable: a reservation is a count, never a set of names.
"""
import argparse
import bisect
import csv
import heapq
import math
import sys
from dataclasses import dataclass


@dataclass(eq=False)
class Job:
    id: int
    submit: int
    run: int
    size: int
    estimate: int
    start: float = math.inf
    booked: float = math.inf


def read_swf(path: str, processors: int) -> list[Job]:
    jobs = []
    with open(path, errors="replace") as log:
        for line in log:
            if not line.strip() or line.lstrip().startswith(";"):
                continue
            field = [int(float(text)) for text in line.split()[:9]]
            size = field[4] if field[4] > 0 else field[7]
            if field[3] >= 0 and 0 < size <= processors:
                jobs.append(Job(field[0], field[1], field[3], size, max(field[8], field[3])))
    return sorted(jobs, key=lambda job: job.submit)


class Fcfs:
    """Starts jobs from the head of the queue for as long as they fit."""

    def __init__(self, processors: int) -> None:
        self.free = processors
        self.queue: list[Job] = []
        self.running: list[tuple[float, int, Job]] = []  # heap of (real end, order of starting, job)
        self.started = 0

    def arrive(self, job: Job, now: float) -> None:
        self.queue.append(job)

    def finish(self, job: Job, now: float) -> None:
        self.free += job.size

    def launch(self, job: Job, now: float) -> None:
        self.queue.remove(job)
        self.free -= job.size
        self.started += 1
        job.start = now
        heapq.heappush(self.running, (now + job.run, self.started, job))

    def schedule(self, now: float) -> None:
        while self.queue and self.queue[0].size <= self.free:
            self.launch(self.queue[0], now)

    def next_wakeup(self) -> float:
        return math.inf


class Easy(Fcfs):
    """Later jobs may pass if they end by the head's shadow time or use only its spare processors."""

    def schedule(self, now: float) -> None:
        super().schedule(now)
        if len(self.queue) < 2 or self.free == 0:
            return
        shadow, spare = now, self.free - self.queue[0].size
        for end, size in sorted((job.start + job.estimate, job.size) for _, _, job in self.running):
            if spare >= 0 and end > shadow:
                break
            shadow, spare = end, spare + size
        for job in self.queue[1:]:
            if job.size > self.free:
                continue
            if now + job.estimate <= shadow:
                self.launch(job, now)
            elif job.size <= spare:
                spare -= job.size
                self.launch(job, now)


class Profile:
    """Free processors as a step function: free[i] holds from times[i] until times[i + 1]."""

    def __init__(self, processors: int) -> None:
        self.times, self.free = [-math.inf], [processors]

    def _split(self, time: float) -> int:
        i = bisect.bisect_left(self.times, time)
        if i == len(self.times) or self.times[i] != time:
            self.times.insert(i, time)
            self.free.insert(i, self.free[i - 1])
        return i

    def add(self, begin: float, end: float, amount: int) -> None:
        if begin >= end:
            return
        first, last = self._split(begin), self._split(end)
        self.free[first:last] = [free + amount for free in self.free[first:last]]
        for i in (last, first):
            if self.free[i] == self.free[i - 1]:
                del self.times[i], self.free[i]

    def earliest(self, now: float, length: float, size: int) -> float:
        anchor = math.inf
        for i in range(bisect.bisect_right(self.times, now) - 1, len(self.times)):
            if self.times[i] >= anchor + length:
                break
            if self.free[i] < size:
                anchor = math.inf
            elif anchor == math.inf:
                anchor = max(now, self.times[i])
        return anchor


class Conservative(Fcfs):
    """Every job is booked on arrival. After any end the schedule is compressed: each booking, in
    queue order, is lifted and put back at its earliest place, never later than the old one."""

    def __init__(self, processors: int) -> None:
        super().__init__(processors)
        self.profile = Profile(processors)
        self.stale = False

    @staticmethod
    def length(job: Job) -> int:
        return max(job.estimate, 1)  # a job of no length still needs a slot in the profile

    def book(self, job: Job, now: float) -> None:
        job.booked = self.profile.earliest(now, self.length(job), job.size)
        self.profile.add(job.booked, job.booked + self.length(job), -job.size)

    def arrive(self, job: Job, now: float) -> None:
        self.compress(now)
        super().arrive(job, now)
        self.book(job, now)

    def finish(self, job: Job, now: float) -> None:
        super().finish(job, now)
        self.profile.add(now, job.start + self.length(job), job.size)
        self.stale = True

    def compress(self, now: float) -> None:
        if self.stale:
            self.stale = False
            for job in self.queue:
                self.profile.add(job.booked, job.booked + self.length(job), job.size)
                self.book(job, now)

    def schedule(self, now: float) -> None:
        self.compress(now)
        for job in [job for job in self.queue if job.booked <= now and job.size <= self.free]:
            self.launch(job, now)

    def next_wakeup(self) -> float:
        return min((job.booked for job in self.queue), default=math.inf)


POLICIES = {"fcfs": Fcfs, "easy": Easy, "conservative": Conservative}


def simulate(jobs: list[Job], scheduler: Fcfs) -> None:
    """Sets every job's start."""
    pending = jobs[::-1]
    while pending or scheduler.queue:
        now = min(pending[-1].submit if pending else math.inf,
                  scheduler.running[0][0] if scheduler.running else math.inf,
                  scheduler.next_wakeup())
        while scheduler.running and scheduler.running[0][0] <= now:
            scheduler.finish(heapq.heappop(scheduler.running)[2], now)
        while pending and pending[-1].submit <= now:
            scheduler.arrive(pending.pop(), now)
        scheduler.schedule(now)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", help="an SWF file")
    parser.add_argument("processors", type=int)
    parser.add_argument("policy", choices=POLICIES)
    options = parser.parse_args()
    jobs = read_swf(options.log, options.processors)
    simulate(jobs, POLICIES[options.policy](options.processors))
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["job_id", "start_s"])
    out.writerows((job.id, job.start) for job in jobs)


if __name__ == "__main__":
    main()
