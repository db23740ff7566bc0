"""Reads the compiled CPU kernels, and checks that each pass does its arithmetic in whole vectors at every width."""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Width(NamedTuple):
    name: str
    objects: str
    objdump: str
    vector: str
    scalar: str


X86 = r"\tv?(?:add|sub|mul|div|sqrt|min|max|fn?m(?:add|sub)\d+)"
ARM = r"\tf(?:add|sub|mul|div|sqrt|ml[as]|n?m(?:add|sub))\t"
KERNELS = "kernels/CMakeFiles/spindrift_kernels_"
WIDTHS = [
    # SSE2 has no fused multiply-add, so those are calls.
    Width(
        "SSE2",
        KERNELS + "128.dir",
        "objdump",
        X86 + r"ps .*xmm|PLT32.*instructions::mul_add",
        X86 + r"ss |PLT32\tfmaf",
    ),
    Width("AVX2", KERNELS + "256.dir", "objdump", X86 + "ps .*ymm", X86 + "ss "),
    Width("AVX-512", KERNELS + "512.dir", "objdump", X86 + "ps .*zmm", X86 + "ss "),
    Width(
        "NEON",
        "neon/" + KERNELS + "128.dir",
        "aarch64-linux-gnu-objdump",
        ARM + r"v\d+\.4s",
        ARM + r"s\d+",
    ),
]

# The least share of each pass's float arithmetic that is in vectors. It counts instructions in the code, however
# seldom they run, so a pass with an unrolled scalar loop for its last few items has a low share.
LEAST_SHARES = {
    r"run_stage<\S*(CommonSteps|GeneralSteps|HitPlane|Collide)<": 0.85,
    r"run_stage<\S*(ApplyForces|GiveBirth|StreamRecords)": 0.65,
    r"run<.*\b(AdvanceAlone|Advance)<": 0.75,
    r"run<.*\b(CullSprites|ListSprites|SumContactForces|MoveGrains)\b": 0.6,
    r"run<.*\b(ToneMap|PlaceVertices|PullVertices|FindExtremes)\b": 0.15,
    r"run<.*\bblend_tiles<": 0.6,
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def faults_in(width: Width, objects: list[Path]) -> list[str]:
    code = output_of(width.objdump, "-dCr", "--no-show-raw-insn", *objects)
    functions = re.findall(r"^\w+ <(.*)>:\n((?:.+\n)*)", code, re.MULTILINE)
    faults = []
    for pattern, least in LEAST_SHARES.items():
        passes = [
            (name, body)
            for name, body in functions
            if re.search(pattern, name) and "[clone .cold]" not in name
        ]
        if not passes:
            faults.append(f"no function matches {pattern}")
        for name, body in passes:
            vector = len(re.findall(width.vector, body))
            scalar = len(re.findall(width.scalar, body))
            if vector == 0 or vector < least * (vector + scalar):
                short = re.sub(r"\w+::", "", name)[:120]
                faults.append(f"{short}: {vector} vector and {scalar} scalar")
    return faults


def shared_wide_code(width: Width, objects: list[Path], narrow: set[str]) -> list[str]:
    """The linker keeps one copy of an inline function. If that is a wide one, an older processor cannot run it."""
    code = output_of(width.objdump, "-d", "--no-show-raw-insn", *objects)
    return [
        f"{name} has wide instructions, and its name does not say so"
        for name, body in re.findall(r"^\w+ <(.*)>:\n((?:.+\n)*)", code, re.MULTILINE)
        if name in narrow
        and re.search(r"\t(v\w+|sh[lr]x|sarx|andn|bls\w+|bzhi|mulx|rorx) ", body)
    ]


def main() -> None:
    build = Path(sys.argv[1])
    libraries = [
        build / "host/libspindrift.a",
        *(build / WIDTHS[0].objects).rglob("*.o"),
    ]
    narrow = set(re.findall(r" W (\S+)", output_of("nm", *libraries)))
    faults = []
    for width in WIDTHS:
        objects = sorted((build / width.objects).rglob("*.o"))
        found = faults_in(width, objects)
        if width.name.startswith("AVX"):
            found += shared_wide_code(width, objects, narrow)
        faults += [f"{width.name}: {fault}" for fault in dict.fromkeys(found)]
    print("\n".join(faults) or "vectors: every pass is in vectors at every width")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
