"""Arrays that the images and meshes are painted with."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Field = NDArray[np.float64]


def noise(shape: tuple[int, ...], seed: int, size: float, falloff: float = 2) -> Field:
    """Wraps round along every axis, with a deviation of 1 and features `size` wide."""
    axes = np.meshgrid(*(np.fft.fftfreq(side) for side in shape), indexing="ij")
    squared = np.sum(np.square(axes), axis=0) * size**2
    spectrum = np.fft.fftn(np.random.default_rng(seed).normal(size=shape))
    field = np.fft.ifftn(spectrum / (1 + squared) ** (falloff / 2)).real
    return np.asarray((field - field.mean()) / field.std())


def ease(low: float, high: float, value: ArrayLike) -> Field:
    """From 0 at `low` to 1 at `high`, smoothly."""
    share = np.clip((np.asarray(value) - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def grid(width: int, height: int) -> tuple[Field, Field]:
    """Each pixel's centre, from 0 to 1, rightwards and upwards."""
    u, v = np.meshgrid(np.arange(width) + 0.5, np.arange(height)[::-1] + 0.5)
    return u / width, v / height


def rgb(text: str) -> Field:
    return np.array([level / 255 for level in bytes.fromhex(text[1:])])


def ramp(value: Field, stops: dict[float, str]) -> Field:
    """Colours each value by the stops on either side."""
    channels = np.transpose([rgb(text) for text in stops.values()])
    return np.stack([np.interp(value, list(stops), row) for row in channels], axis=-1)
