"""Prints as JSON what other people's readers find in a .usda or .ply file."""

import json
import sys
from typing import Any

import numpy as np
from plyfile import PlyData  # type: ignore[import, unused-ignore]
from pxr import Usd, UsdGeom  # type: ignore[import, unused-ignore]


def flat(values: Any) -> list[float]:
    """JSON has no infinity, so it becomes a very large number."""
    return list(np.nan_to_num(np.array(values, dtype=float)).ravel())


def read_prim(prim: Any, times: list[Any]) -> dict[str, Any]:
    arrays = [a for a in prim.GetAuthoredAttributes() if a.GetTypeName().isArray]
    return {
        "path": str(prim.GetPath()),
        "type": prim.GetTypeName(),
        "name": prim.GetCustomDataByKey("name"),
        "samples": {a.GetName(): a.GetNumTimeSamples() for a in arrays},
        "frames": [{a.GetName(): flat(a.Get(t)) for a in arrays} for t in times],
    }


def read_usd(file: str) -> dict[str, Any]:
    stage = Usd.Stage.Open(file)
    first, last = int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode())
    times = [Usd.TimeCode.Default()]
    if stage.HasAuthoredTimeCodeRange():
        times = list(range(first, last + 1))
    return {
        "up": UsdGeom.GetStageUpAxis(stage),
        "metres": UsdGeom.GetStageMetersPerUnit(stage),
        "fps": stage.GetTimeCodesPerSecond(),
        "first": first,
        "prims": [read_prim(p, times) for p in stage.GetDefaultPrim().GetChildren()],
    }


def read_ply(file: str) -> dict[str, Any]:
    rows = PlyData.read(file)["vertex"].data
    return {name: flat(rows[name]) for name in rows.dtype.names}


if __name__ == "__main__":
    reader = read_usd if sys.argv[1].endswith(".usda") else read_ply
    json.dump(reader(sys.argv[1]), sys.stdout)
