"""Checks that each folder of the library includes only the folders before it, and that the embedder's headers include
none of those for tools."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT / "host/include"
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def includes_of(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text())


def folders_in_order() -> list[str]:
    """The map in the manual is the only list of them."""
    section = (
        (ROOT / "docs/architecture.md")
        .read_text()
        .split("## Folders")[1]
        .split("\n## ")[0]
    )
    return re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)


def layering_faults() -> Iterator[str]:
    order = folders_in_order()
    for file in sorted([*ROOT.glob("kernels/*/**/*.*"), *ROOT.glob("host/*/**/*.*")]):
        name = file.relative_to(ROOT)
        side, folder = name.parts[:2]
        if folder == "include":
            yield from (
                f"{name}: includes {x}, which is private"
                for x in includes_of(file)
                if not (PUBLIC / x).exists()
            )
            continue
        if folder not in order:
            yield f"{name}: docs/architecture.md does not list its folder"
            continue
        for included in includes_of(file):
            other_side, other, *_ = included.split("/")
            if side == "kernels" and other_side != "kernels":
                yield f"{name}: includes {included}, which is the host's"
            elif (
                other_side != "spindrift"
                and other not in order[: order.index(folder) + 1]
            ):
                yield f"{name}: includes {included}, which is not in an earlier folder"


def reached_from(header: str) -> set[str]:
    return {header}.union(*map(reached_from, includes_of(PUBLIC / header)))


def header_faults() -> Iterator[str]:
    for_embedders = reached_from("spindrift/spindrift.h")
    for_tools = set(includes_of(PUBLIC / "spindrift/tools.h")) - {
        "spindrift/spindrift.h"
    }
    yield from (
        f"{x}: is for tools, and spindrift.h includes it"
        for x in sorted(for_tools & for_embedders)
    )
    everything = {str(file.relative_to(PUBLIC)) for file in PUBLIC.glob("*/*.h")}
    yield from (
        f"{x}: neither spindrift.h nor tools.h has it"
        for x in sorted(everything - reached_from("spindrift/tools.h"))
    )


if __name__ == "__main__":
    sys.exit("\n".join([*layering_faults(), *header_faults()]) or None)
