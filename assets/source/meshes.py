"""Low-polygon models. Each is an array of triangles, whose corners are x, y, z, r, g, b."""

from collections.abc import Callable

import numpy as np
from fields import Field, ease, ramp, rgb
from numpy.typing import ArrayLike

random = np.random.default_rng(1)


def painted(points: Field, color: str | Field) -> Field:
    shade = rgb(color) if isinstance(color, str) else color
    return np.concatenate([points, np.broadcast_to(shade, points.shape)], axis=-1)


def placed(
    model: Field, at: ArrayLike, scale: ArrayLike = 1, turn: float = 0, tilt: float = 0
) -> Field:
    """Scales, tilts about X, turns about Y, and moves. The angles are in degrees."""
    (c, a), (s, b) = np.cos(np.radians([turn, tilt])), np.sin(np.radians([turn, tilt]))
    rotation = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]) @ [
        [1, 0, 0],
        [0, a, -b],
        [0, b, a],
    ]
    return painted(
        model[..., :3] * np.asarray(scale) @ rotation.T + np.asarray(at), model[..., 3:]
    )


def lathe(
    outline: list[tuple[float, float]], sides: int, roughness: float = 0
) -> Field:
    """Turns (radius, height) pairs about Y. The outside is to the right of their path."""
    radius, height = np.transpose(outline)[..., None]
    angle = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    rings = np.stack(
        np.broadcast_arrays(radius * np.sin(angle), height, radius * np.cos(angle)),
        axis=-1,
    )
    rings += roughness * radius[..., None] * random.uniform(-1, 1, rings.shape)
    beside = np.roll(rings, -1, axis=1)
    lower = np.stack([rings[:-1], beside[:-1], beside[1:]], axis=2)[radius[:-1, 0] > 0]
    upper = np.stack([beside[1:], rings[1:], rings[:-1]], axis=2)[radius[1:, 0] > 0]
    return np.concatenate([lower, upper]).reshape(-1, 3, 3)


def box(size: ArrayLike, at: ArrayLike, color: str) -> Field:
    half = 0.5**0.5
    return placed(
        painted(lathe([(0, -0.5), (half, -0.5), (half, 0.5), (0, 0.5)], 4), color),
        at,
        size,
    )


def rock(color: str = "#ffffff") -> Field:
    return painted(
        lathe([(0, -0.42), (0.4, -0.25), (0.5, 0.08), (0.3, 0.36), (0, 0.44)], 6, 0.22),
        color,
    )


def log(radius: float, length: float, color: str) -> Field:
    bark = lathe([(radius, -length / 2), (radius, 0), (radius, length / 2)], 7)
    ends = [
        lathe([(0, -length / 2), (radius, -length / 2)], 7),
        lathe([(radius, length / 2), (0, length / 2)], 7),
    ]
    return np.concatenate(
        [painted(bark, color), painted(np.concatenate(ends), "#c9a06a")]
    )


def fir() -> Field:
    """One high."""
    parts = [painted(lathe([(0.035, -0.1), (0.03, 0.2)], 5), "#4a3020")]
    for foot, radius in (0.14, 0.3), (0.35, 0.24), (0.55, 0.18), (0.74, 0.12):
        outline = [
            (0, foot + 0.03),
            (radius, foot),
            (0.55 * radius, foot + 0.09),
            (0, foot + 0.27),
        ]
        parts.append(painted(lathe(outline, 8, 0.1), "#24583a"))
    return np.concatenate(parts)


def height_at(x: ArrayLike, z: ArrayLike) -> Field:
    """Level in the middle, and rolling further out."""
    x, z = np.asarray(x), np.asarray(z)
    swell = np.sin(0.7 * x + 1) * np.cos(0.6 * z) + 0.4 * np.sin(1.5 * x - 1.3 * z)
    return np.asarray(0.3 * swell * ease(2, 6, np.hypot(x, z)))


def ground(radius: float, stops: dict[float, str], roughness: float = 0.03) -> Field:
    points = lathe(
        [(radius * share**1.6, 0) for share in np.linspace(1, 0, 20)], 36, roughness
    )
    points[..., 1] = height_at(points[..., 0], points[..., 2])
    return painted(points, ramp(np.hypot(points[..., 0], points[..., 2]), stops))


def scatter(
    make: Callable[[], Field], spots: list[tuple[float, float, float]]
) -> list[Field]:
    """Stands a model on the ground at each (x, z, size)."""
    return [
        placed(make(), [x, float(height_at(x, z)), z], size, random.uniform(0, 360))
        for x, z, size in spots
    ]


def arc(
    count: int, degrees: tuple[float, float], radii: tuple[float, float], size: float
) -> list[tuple[float, float, float]]:
    angles = np.radians(np.linspace(*degrees, count, endpoint=False))
    reach = random.uniform(*radii, count)
    return list(
        zip(
            reach * np.sin(angles),
            reach * np.cos(angles),
            size * random.uniform(0.75, 1.2, count),
        )
    )


def flat_normals(model: Field) -> Field:
    across = np.cross(
        model[:, 1, :3] - model[:, 0, :3], model[:, 2, :3] - model[:, 0, :3]
    )
    return np.asarray(across / np.linalg.norm(across, axis=-1, keepdims=True))[:, None]


def firelit(model: Field, fire: ArrayLike, power: float) -> Field:
    """Bakes in the light of a fire and the moon, since a scene's own light is a distant one."""
    offset = np.asarray(fire) - model[..., :3]
    distance = np.linalg.norm(offset, axis=-1, keepdims=True)
    normals = flat_normals(model)
    facing = np.maximum(np.sum(normals * offset, axis=-1, keepdims=True) / distance, 0)
    warm = power * (facing + 0.04) / (0.4 + distance**2) * np.array([1, 0.42, 0.13])
    cool = (1.2 + normals @ [[-0.5], [0.7], [0.3]]) * np.array([0.012, 0.022, 0.06])
    return painted(model[..., :3], (model[..., 3:] ** 2.2 * (warm + cool)) ** (1 / 2.2))


def camp() -> Field:
    parts = [ground(11, {0.5: "#282020", 0.9: "#86705a", 2.5: "#7c7450", 5: "#4c6444"})]
    parts += scatter(
        lambda: rock("#8c8884"),
        arc(12, (0, 360), (0.78, 0.84), 0.38) + arc(9, (50, 320), (2, 4.5), 0.3),
    )
    parts += scatter(
        fir, arc(8, (115, 265), (4.6, 6), 3.6) + arc(8, (125, 250), (7.5, 10), 4)
    )
    for turn in range(10, 370, 60):
        stick = placed(log(0.065, 0.95, "#30201a"), [0, 0.3, 0.27], tilt=-40)
        parts.append(placed(stick, [0, 0, 0], turn=turn))
    for x, z, turn in (-2.1, -0.7, -25), (1.9, -1.3, 40):
        parts.append(placed(log(0.2, 1.7, "#7a5436"), [x, 0.18, z], turn=turn, tilt=90))
    return firelit(np.concatenate(parts), [0, 0.8, 0], 4.5)


def cabin() -> Field:
    parts = [
        box([0.34, 1, 0.34], [0.6, 2.05, -0.4], "#77706c"),
        box([0.5, 1, 0.08], [-0.45, 0.5, 1.09], "#8a2a20"),
    ]
    for course in range(12):
        height = 0.1 + 0.18 * course
        color = ["#7a4c2c", "#684024"][course % 2]
        span = min(2.4, 3.1 * (2.15 - height))
        parts += [
            placed(log(0.11, span, color), [0, height, z], turn=90, tilt=90)
            for z in (-1, 1)
        ]
        parts += [
            placed(log(0.11, 2.4, color), [x, height, 0], tilt=90)
            for x in (-1, 1)
            if course < 8
        ]
    slope = box([2.8, 0.1, 1.7], [0, 0, 0.8], "#59342c")
    parts += [placed(slope, [0, 2.3, 0], turn=turn, tilt=33) for turn in (90, -90)]
    return np.concatenate(parts)


def glade() -> Field:
    parts = [ground(12, {0: "#7a7440", 4: "#627238", 12: "#4a6038"}), cabin()]
    parts += scatter(
        fir,
        [(-3, 0.4, 3.4), (3.3, -1.6, 4), (4.6, 0.6, 2.4), (-4.4, 2, 1.7)]
        + arc(11, (110, 290), (5, 10), 3.4),
    )
    parts += scatter(
        lambda: rock("#77767a"), [(2.2, 2.6, 0.9), (2.9, 2.9, 0.5), (-1.9, 3.4, 0.6)]
    )
    for x, y in (1.5, 0.15), (1.8, 0.15), (2.1, 0.15), (1.65, 0.4), (1.95, 0.4):
        parts.append(placed(log(0.15, 0.9, "#684024"), [x, y, 0.7], tilt=90))
    return np.concatenate(parts)


def crater() -> Field:
    cone = lathe(
        [(2.4, -0.1), (1.6, 0.25), (1.1, 0.75), (0.8, 1.05), (0.62, 0.85), (0, 0.6)],
        14,
        0.07,
    )
    parts = [ground(14, {0: "#5a4c48", 14: "#60585c"}), painted(cone, "#54443e")]
    parts += scatter(
        lambda: rock("#6c6060"),
        arc(9, (70, 300), (6, 10), 1.3) + arc(12, (0, 360), (2.6, 6), 0.4),
    )
    return firelit(np.concatenate(parts), [0, 3, 0], 50)


MESHES: dict[str, Callable[[], Field]] = {
    "camp.ply": camp,
    "glade.ply": glade,
    "crater.ply": crater,
    "rock.ply": rock,
    "shard.ply": lambda: painted(
        lathe([(0, -0.5), (0.2, -0.1), (0, 0.5)], 4, 0.2), "#ffffff"
    ),
}
