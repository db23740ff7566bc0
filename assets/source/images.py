"""Sheets and background layers. Most are grey, so that each scene can tint them."""

from collections.abc import Callable

import numpy as np
from fields import Field, ease, grid, noise, ramp
from PIL import Image, ImageDraw

WIDE = (1920, 1080)


def with_alpha(color: Field | float, alpha: Field) -> Field:
    """Hidden pixels get one colour, which compresses well."""
    seen = (alpha > 0.002)[..., None]
    shades = np.atleast_3d(color) * np.ones_like(seen)
    return np.dstack([np.where(seen, shades, 0), alpha])


def sheet(columns: int, rows: int, cell: Callable[[int], Field]) -> Field:
    frames = np.arange(columns * rows).reshape(rows, columns)
    return np.vstack([np.hstack([cell(frame) for frame in row]) for row in frames])


def flame() -> Field:
    """32 frames that loop: the noise rises by one whole period."""
    u, v = grid(96, 128)
    sway = noise((32, 128, 96), 1, 60, 4)
    tongues = noise((32, 256, 96), 2, 22, 3.6)[:, ::2]

    def cell(frame: int) -> Field:
        def risen(field: Field) -> Field:
            return np.roll(np.asarray(field[frame]), -4 * frame, 0)

        across = (u - 0.5 + 0.07 * v * risen(sway)) / (0.36 - 0.2 * v)
        heat = 1.05 - across**2 - 1.05 * v + 0.26 * v**0.6 * risen(tongues)
        heat *= ease(0, 0.25, v) * ease(1, 0.85, v) * ease(0.5, 0.4, abs(u - 0.5))
        stops = {0.0: "#c01800", 0.25: "#ff5a08", 0.55: "#ffa424", 0.9: "#ffe8a0"}
        return with_alpha(ramp(heat, stops), ease(0, 0.35, heat))

    return sheet(8, 4, cell)


def flame_motion() -> Field:
    """The tongues rise 4 of the flame sheet's 512 pixels a frame. The root is still."""
    _, v = grid(12, 16)
    still = np.full_like(v, 0.5)
    cell = np.dstack([still, 0.5 + 0.5 * ease(0.1, 0.5, v), 0 * still])
    return sheet(8, 4, lambda _: cell)


def smoke() -> Field:
    """16 frames of a puff that frays."""
    u, v = grid(96, 96)
    radius = np.hypot(u - 0.5, v - 0.5) * 2
    billows = noise((64, 96, 96), 3, 40, 3.2)

    def cell(frame: int) -> Field:
        density = 1 - radius + (0.12 + frame / 120) * billows[frame]
        shade = np.clip(0.72 + 0.08 * billows[frame] + 0.3 * (v - 0.5), 0, 1)
        return with_alpha(shade, ease(0.1, 1, density) * ease(1, 0.7, radius))

    return sheet(4, 4, cell)


def haze() -> Field:
    """Thick at the bottom, and gone at the top."""
    _, v = grid(1, 1080)
    return with_alpha(1.0, ease(1.05, 0.2, v) ** 2)


def glow() -> Field:
    u, v = grid(256, 256)
    radius = np.hypot(u - 0.5, v - 0.5) * 2
    return with_alpha(1.0, np.exp(-4.5 * radius) * ease(1, 0.5, radius))


def sun() -> Field:
    u, v = grid(960, 540)
    radius = np.hypot((u - 0.64) * 16 / 9, v - 0.6)
    halo = 0.5 * np.exp(-9 * np.maximum(radius - 0.06, 0)) * ease(0.6, 0.3, radius)
    return with_alpha(1.0, np.maximum(ease(0.072, 0.068, radius), halo))


def stars() -> Field:
    random = np.random.default_rng(4)
    light = np.zeros(WIDE[::-1])
    rows, columns = np.mgrid[-4:5, -4:5]
    for x, y, rank in random.random((1100, 3)):
        spot = np.exp(-(rows**2 + columns**2) / (0.5 + 2 * rank**12))
        places = (
            (rows + int(y * WIDE[1])) % WIDE[1],
            (columns + int(x * WIDE[0])) % WIDE[0],
        )
        light[places] += spot * (0.06 + 0.94 * rank**5)
    return with_alpha(1.0, light)


def nebula() -> Field:
    veil = noise((360, 640), 5, 500, 2.6)
    hue = noise((360, 640), 6, 400, 3.5)
    colors = ramp(hue, {-1.5: "#123a6a", 0.0: "#2a2060", 1.5: "#5a1c58"})
    return colors * (0.12 + 0.62 * ease(-1.2, 2.6, veil))[..., None]


def clouds() -> Field:
    _, v = grid(960, 540)
    streaks = noise((540 * 4, 960), 7, 260, 2.9)[::4]
    return with_alpha(1.0, ease(0.5, 2, streaks) * ease(0.5, 0.65, v) * ease(1, 0.9, v))


def skyline(
    seed: int, height: float, swing: float, size: float, falloff: float
) -> Field:
    return height + swing * noise((WIDE[0],), seed, size, falloff)


def ridge(top: Field) -> Field:
    """Land up to a skyline, paler in the mist lower down."""
    _, v = grid(*WIDE)
    shade = 0.78 + 0.22 * ease(top.max(), top.min() - 0.12, v)
    return with_alpha(shade, np.clip((top - v) * WIDE[1] / 1.5 + 0.5, 0, 1))


def forest(seed: int, top: Field, trees: int, tallest: float) -> Field:
    """Firs along a skyline, drawn large and scaled down to smooth their edges."""
    random = np.random.default_rng(seed)
    width, height = 3 * WIDE[0], 3 * WIDE[1]
    mask = Image.new("L", (width, height))
    pen = ImageDraw.Draw(mask)
    for place, share in random.random((trees, 2)):
        tall = tallest * height * (0.4 + 0.6 * share)
        foot = (1.01 - top[int(place * WIDE[0])]) * height
        tiers = np.linspace(0.04, 0.9, 26)
        reach = tall * 0.21 * tiers * np.resize([1, 0.42], 26)
        sides = [
            [
                (side * r * random.uniform(0.8, 1.2), (t - 1 + 0.25 * r / tall) * tall)
                for r, t in zip(reach, tiers)
            ]
            for side in (1, -1)
        ]
        trunk = [
            (tall / 60, -0.1 * tall),
            (tall / 60, 0),
            (-tall / 60, 0),
            (-tall / 60, -0.1 * tall),
        ]
        for lap in (-1, 0, 1):
            outline = [(0, -tall), *sides[0], *trunk, *sides[1][::-1]]
            pen.polygon(
                [((place + lap) * width + x, foot + y) for x, y in outline], 255
            )
    land = ridge(top)
    return with_alpha(
        ridge(top + tallest)[..., 0],
        np.maximum(land[..., 1], np.asarray(mask.reduce(3)) / 255),
    )


def planet() -> Field:
    _, v = grid(1024, 512)
    land = noise((512, 1024), 8, 300, 2.2)
    shores = {-2.0: "#0a2660", 0.1: "#14549a", 0.3: "#38a0b8", 0.36: "#cdbf86"}
    ground = ramp(land, shores | {0.55: "#4f9440", 1.3: "#2c6630", 2.0: "#8a7650"})
    ice = ease(0.4, 0.42, abs(v - 0.5) + 0.015 * land)
    cloud = 0.85 * ease(0.6, 1.8, noise((1024, 1024), 9, 120, 2.4)[::2])
    white = np.maximum(ice, cloud)[..., None]
    return np.asarray(ground * (1 - white) + white)


def accretion_disc() -> Field:
    """Streaks that spiral in, for adding to the picture."""
    u, v = grid(768, 768)
    radius = np.hypot(u - 0.5, v - 0.5) * 2
    turn = np.arctan2(v - 0.5, u - 0.5) / (2 * np.pi) + 0.5 * radius
    streaks = noise((1024, 1024), 10, 60, 2.4)
    around = turn % 1 * 1023
    grain = np.tile(streaks, (3, 1))[(radius * 2100).astype(int), around.astype(int)]
    heat = ease(0.17, 0.22, radius) * ease(1, 0.1, radius) ** 1.6 * (1 + 0.2 * grain)
    return ramp(heat, {0.0: "#000000", 0.15: "#4a1206", 0.5: "#d8601a", 1.0: "#ffe0b0"})


def photon_ring() -> Field:
    u, v = grid(384, 384)
    radius = np.hypot(u - 0.5, v - 0.5) * 2
    beyond = np.maximum(radius - 0.34, 0)
    heat = (0.6 * np.exp(-45 * beyond) + 0.5 * np.exp(-6 * beyond)) * ease(
        1, 0.5, radius
    )
    return ramp(heat, {0.0: "#000000", 0.2: "#50180a", 0.55: "#e87828", 1.0: "#fff0d8"})


IMAGES: dict[str, Callable[[], Field]] = {
    "flame.png": flame,
    "flame_motion.png": flame_motion,
    "smoke.png": smoke,
    "haze.png": haze,
    "glow.png": glow,
    "sun.png": sun,
    "stars.png": stars,
    "clouds.png": clouds,
    "peaks.png": lambda: ridge(skyline(11, 0.5, 0.05, 500, 1.9)),
    "hills.png": lambda: ridge(skyline(12, 0.38, 0.03, 700, 2.2)),
    "far_firs.png": lambda: forest(13, skyline(14, 0.24, 0.025, 900, 4), 240, 0.09),
    "near_firs.png": lambda: forest(15, skyline(16, 0.07, 0.018, 700, 3), 15, 0.46),
    "nebula.jpg": nebula,
    "planet.jpg": planet,
    "accretion_disc.jpg": accretion_disc,
    "photon_ring.png": photon_ring,
}
