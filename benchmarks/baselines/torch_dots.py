#!/usr/bin/env python3
"""Times `torch.compile` on the dots of `spindrift_benchmarks pictures`.

A frame steps a fixed pool, gives the dead a new life, spreads each particle over
four pixels with a bilinear filter, and encodes the 1080p picture as 8-bit sRGB.
It sums floats, so unlike Spindrift's its picture differs from run to run on a GPU.
"""

import argparse
import math
import statistics
import time

import torch  # type: ignore[import-not-found, unused-ignore]

WIDTH, HEIGHT = 1920, 1080
STEP = 1 / 60
DRAG = 0.4
DISC_MEAN = math.pi / 12


class Cloud:
    def __init__(self, count: int, clustered: bool, device: str) -> None:
        def uniform(*shape: int) -> torch.Tensor:
            return torch.rand(*shape, device=device)

        def column(*values: float) -> torch.Tensor:
            return torch.tensor(values, device=device)[:, None]

        if clustered:
            ways = torch.randn(3, count, device=device)
            self.home = 100 * ways / ways.norm(dim=0) * uniform(count) ** (1 / 3)
        else:
            self.home = (uniform(3, count) - 0.5) * column(WIDTH, HEIGHT, 1000)
        self.launch = 40 * uniform(3, count) - 20
        self.lifetime = 1 + uniform(count)
        self.age = self.lifetime * uniform(count)
        self.position = self.home + self.launch * self.age
        self.velocity = self.launch.clone()
        self.gravity = column(0, -9.81, 0)
        self.young, self.old = column(1, 0.694, 0.352), column(1, 0.051, 0)

    def frame(self) -> torch.Tensor:
        dead = self.age + STEP >= self.lifetime
        velocity = self.velocity + (self.gravity - DRAG * self.velocity) * STEP
        self.position.copy_(
            torch.where(dead, self.home, self.position + velocity * STEP)
        )
        self.velocity.copy_(torch.where(dead, self.launch, velocity))
        self.age.copy_(torch.where(dead, 0, self.age + STEP))

        share = self.age / self.lifetime
        light = torch.lerp(self.young, self.old, share) * (1 - share) * 0.1 * DISC_MEAN
        x = self.position[0] + (WIDTH - 1) / 2
        y = self.position[1] + (HEIGHT - 1) / 2
        picture = torch.zeros(HEIGHT * WIDTH, 3, device=x.device)
        for right, up in ((0, 0), (1, 0), (0, 1), (1, 1)):
            column, row = x.floor() + right, y.floor() + up
            inside = (column >= 0) & (column < WIDTH) & (row >= 0) & (row < HEIGHT)
            weight = (1 - (x - column).abs()) * (1 - (y - row).abs()) * inside
            pixel = row.clamp(0, HEIGHT - 1) * WIDTH + column.clamp(0, WIDTH - 1)
            picture.index_add_(0, pixel.int(), (light * weight).T)
        linear = picture.clamp(0, 1)
        curved = 1.055 * linear ** (1 / 2.4) - 0.055
        encoded = torch.where(linear < 0.0031308, 12.92 * linear, curved)
        return (encoded * 255 + 0.5).to(torch.uint8)


def milliseconds_a_frame(cloud: Cloud) -> float:
    frame = torch.compile(cloud.frame)
    rounds = []
    for _ in range(8):
        began = time.perf_counter()
        pictures = [frame() for _ in range(5)]
        if int(pictures[-1].max()) == 0:  # which also waits for the device
            raise RuntimeError("the picture is empty")
        rounds.append((time.perf_counter() - began) * 1000 / len(pictures))
    return statistics.median(rounds[1:])  # the first compiles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--millions", type=float, help="1, or 16 on a GPU")
    options = parser.parse_args()
    count = int(1e6 * (options.millions or (16 if options.device == "cuda" else 1)))
    for name, clustered in (("1 px", False), ("1 px, clustered", True)):
        taken = milliseconds_a_frame(Cloud(count, clustered, options.device))
        print(f"{'torch.compile, ' + name:<34}{count:>12}{taken:>11.4f}")


if __name__ == "__main__":
    main()
