#!/usr/bin/env python3
"""Times NVIDIA Warp on the fountain, and Spindrift beside it on the same device.

A frame is that of baseline.h: one Euler step and a 24-byte draw record. The pool
is fixed, and the dead are born again in place, so Warp never has to compact it.
Warp runs a CPU kernel on one thread, so each thread here has a pool of its own.
"""

# A kernel is in Warp's language, which Warp's own type stubs describe only in part.
# mypy: disable-error-code="import-not-found, import-untyped, misc, untyped-decorator"
# mypy: disable-error-code="arg-type, index, operator"

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import warp as wp

STEP = 1 / 60
STEPS_IN_ADVANCE = 120
# It reads position, velocity, age and lifetime, writes the first three, and a record.
BYTES_IN_FRAME = 32 + 28 + 24


@wp.struct
class Pool:
    position: wp.array[wp.vec3]
    velocity: wp.array[wp.vec3]
    age: wp.array[float]
    lifetime: wp.array[float]


@wp.struct
class Record:
    position: wp.vec3
    size: wp.uint16
    angle: wp.uint16
    color: wp.uint32
    frame: wp.uint16
    blend: wp.uint16


@wp.func
def take_steps(pool: Pool, index: int, first: int, steps: int) -> None:
    position = pool.position[index]
    velocity = pool.velocity[index]
    age = pool.age[index]
    lifetime = pool.lifetime[index]
    for step in range(first, first + steps):
        age += STEP
        if age >= lifetime:
            state = wp.rand_init(step, index)
            position = wp.vec3(wp.randf(state), 0.1, wp.randf(state))
            velocity = wp.vec3(
                wp.randf(state, -2.0, 2.0),
                wp.randf(state, 4.0, 5.0),
                wp.randf(state, -2.0, 2.0),
            )
            age = 0.0
            lifetime = wp.randf(state, 1.0, 2.0)
            pool.lifetime[index] = lifetime
        offset = wp.vec3(2.0, 2.0, 0.0) - position
        squared = wp.dot(offset, offset) + 0.01
        pull = offset * (3.0 / (squared * wp.sqrt(squared)))
        drag = 0.4 * (wp.vec3(1.0, 0.0, 0.0) - velocity)
        velocity += (pull + drag + wp.vec3(0.0, -9.81, 0.0)) * STEP
        position += velocity * STEP
        if position[1] < 0.0:
            position = wp.vec3(position[0], -position[1], position[2])
            velocity = wp.vec3(velocity[0], -0.5 * velocity[1], velocity[2])
    pool.position[index] = position
    pool.velocity[index] = velocity
    pool.age[index] = age


@wp.kernel(enable_backward=False)
def advance(pool: Pool, first: int, steps: int) -> None:
    take_steps(pool, wp.tid(), first, steps)


@wp.kernel(enable_backward=False)
def frame(pool: Pool, step: int, records: wp.array[Record]) -> None:
    index = wp.tid()
    take_steps(pool, index, step, 1)
    lived = pool.age[index] / pool.lifetime[index]
    chance = pool.lifetime[index] - 1.0  # stands in for the drawn size and spin
    cursor = lived * 63.0
    record = Record()
    record.position = pool.position[index]
    record.size = wp.uint16((0.1 + lived * chance) * 9999.0)
    record.angle = wp.uint16(pool.age[index] * chance * 9999.0)
    alpha = wp.uint32(255.0 * (1.0 - lived)) << wp.uint32(24)
    record.color = alpha | wp.uint32(200.0 * lived) << wp.uint32(8) | wp.uint32(255)
    record.frame = wp.uint16(cursor)
    record.blend = wp.uint16(wp.frac(cursor) * 65535.0)
    records[index] = record


class Share:
    """One thread's particles."""

    def __init__(self, count: int, device: str, first_step: int) -> None:
        self.count, self.device, self.step = count, device, first_step
        self.pool = Pool()
        self.pool.position = wp.zeros(count, dtype=wp.vec3, device=device)
        self.pool.velocity = wp.zeros(count, dtype=wp.vec3, device=device)
        self.pool.age = wp.zeros(count, dtype=float, device=device)
        self.pool.lifetime = wp.zeros(count, dtype=float, device=device)
        self.records = wp.zeros(count, dtype=Record, device=device)
        self.advance(1)  # compiles

    def frame(self) -> None:
        inputs = [self.pool, self.step, self.records]
        wp.launch(frame, self.count, inputs, device=self.device)
        self.step += 1

    def advance(self, steps_in_launch: int, launches: int = 1) -> None:
        for _ in range(launches):
            inputs = [self.pool, self.step, steps_in_launch]
            wp.launch(advance, self.count, inputs, device=self.device)
            self.step += steps_in_launch


def milliseconds(
    shares: list[Share], work: Callable[[Share], None], calls: int, rounds: int
) -> float:
    def repeat(share: Share) -> None:
        for _ in range(calls):
            work(share)
        wp.synchronize_device(share.device)

    times = []
    with ThreadPoolExecutor(len(shares)) as threads:
        for _ in range(rounds):
            began = time.perf_counter()
            list(threads.map(repeat, shares))
            times.append((time.perf_counter() - began) * 1000 / calls)
    return statistics.median(times)


def print_row(
    name: str, count: int, taken: float, ours: float, target: float, more: str = ""
) -> None:
    verdict = "met" if taken / ours >= target else "MISSED"
    remark = f"{taken / ours:.3g}x ours (target {target}: {verdict}){more}"
    print(f"{name:<34}{count:>12}{taken:>11.4f}  {'':16}  {remark}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", help="the path of spindrift_benchmarks")
    parser.add_argument("--device", choices=["cpu", "cuda"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--millions", type=float, default=1)
    options = parser.parse_args()
    wp.config.log_level = wp.LOG_WARNING
    device = options.device or ("cuda" if wp.is_cuda_available() else "cpu")
    count = int(options.millions * 1e6)
    threads = options.threads if device == "cpu" else 1

    shares = [Share(count // threads, device, at << 20) for at in range(threads)]
    # All are born at once, so it takes a few lifetimes for the deaths to even out.
    # Meanwhile, advancing is timed in one launch, in several, and in one for each step.
    advancing = min(
        milliseconds(
            shares, lambda share, n=n: share.advance(n, STEPS_IN_ADVANCE // n), 1, 3
        )
        for n in (STEPS_IN_ADVANCE, 4, 1)
    )
    framing = milliseconds(shares, Share.frame, 10, 7)

    command = [options.benchmarks, "frames", f"--device={device}"]
    command += [f"--threads={options.threads}", f"--millions={options.millions}"]
    output = subprocess.check_output(command, text=True)
    heading = f"Beside Warp at {options.millions:g}M"
    ours = re.findall(r"^Spindrift, .{23} *\d+ +([\d.]+)", output, re.MULTILINE)
    print(re.sub("The fountain at .{18}", f"{heading:<34}", output), end="")
    moved = f"; {BYTES_IN_FRAME} B a particle"
    print_row("Warp, frame", count, framing, float(ours[0]), 1, moved)
    print_row("Warp, advancing 2 s", count, advancing, float(ours[1]), 2)


if __name__ == "__main__":
    main()
