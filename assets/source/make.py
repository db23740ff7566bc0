#!/usr/bin/env python3
"""Writes assets/images and assets/meshes. It needs NumPy and Pillow."""

from pathlib import Path

import numpy as np
from fields import Field
from images import IMAGES
from meshes import MESHES
from numpy.typing import NDArray
from PIL import Image

PLY_HEADER = """ply
format binary_little_endian 1.0
element vertex {}
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face {}
property list uchar ushort vertex_indices
end_header
"""


def levels(shares: Field) -> NDArray[np.uint8]:
    return np.asarray(np.rint(np.clip(shares, 0, 1) * 255), np.uint8)


def save_ply(model: Field, file: Path) -> None:
    corners = model.reshape(-1, 6)
    rows = np.hstack([corners[:, :3].round(5), levels(corners[:, 3:])])
    unique, indices = np.unique(rows, axis=0, return_inverse=True)
    vertices = np.zeros(len(unique), [("position", "<f4", 3), ("color", "u1", 3)])
    vertices["position"], vertices["color"] = unique[:, :3], unique[:, 3:]
    faces = np.zeros(len(model), [("count", "u1"), ("corners", "<u2", 3)])
    faces["count"], faces["corners"] = 3, indices.reshape(-1, 3)
    header = PLY_HEADER.format(len(vertices), len(faces)).encode()
    file.write_bytes(header + vertices.tobytes() + faces.tobytes())


def main() -> None:
    assets = Path(__file__).resolve().parent.parent
    for name, paint in IMAGES.items():
        image = Image.fromarray(levels(paint()))
        image.save(assets / "images" / name, optimize=True, quality=90)
    for name, build in MESHES.items():
        save_ply(build(), assets / "meshes" / name)


if __name__ == "__main__":
    main()
