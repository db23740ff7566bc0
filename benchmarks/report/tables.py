"""Lays the kept results out as the tables of docs/performance.md."""

from results import Key, Results

Table = list[list[str]]

UNITS = {"ratio": "×", "percent of copy": "%"}


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cell(results: Results, heading: str, row: str, *figures: str) -> str:
    """The first figure, and the others in brackets. Bold is a missed target."""
    texts = []
    for name in figures or ["ms"]:
        if figure := results.get(Key(heading, row, name)):
            text = number(figure.value) + UNITS.get(name, "")
            texts.append(f"**{text}**" if figure.missed else text)
    return f"{texts[0]} ({', '.join(texts[1:])})" if texts[1:] else "".join(texts)


def rows_of(results: Results, heading: str) -> list[str]:
    return list(dict.fromkeys(key.row for key in results if key.heading == heading))


def listing(
    results: Results, heading: str, first: str, columns: dict[str, list[str]]
) -> Table:
    return [[first, *columns]] + [
        [row, *(cell(results, heading, row, *figures) for figures in columns.values())]
        for row in rows_of(results, heading)
    ]


def fountain(
    results: Results,
    device: str,
    sizes: list[str],
    rows: list[tuple[str, str, list[str], str]],
) -> Table:
    return [[device, *sizes, "Target"]] + [
        [
            label,
            *(
                cell(results, f"The fountain at {size}", row, *figures)
                for size in sizes
            ),
            target,
        ]
        for label, row, figures, target in rows
    ]


def features(gpu: Results, cpu: Results, avx2: Results) -> Table:
    heading = "The fountain's frame, with"
    return [["Added", "GPU", "AVX-512", "AVX2"]] + [
        [row, *(cell(results, heading, row, "ratio") for results in (gpu, cpu, avx2))]
        for row in rows_of(cpu, heading)[1:]
    ]


def both_widths(wide: Table, narrow: Table, shared: int = 0) -> Table:
    """Joins two tables of the same rows. The last `shared` columns are alike in both."""
    end = len(wide[0]) - shared
    names = [
        f"{name}, {width}" for width in ("AVX-512", "AVX2") for name in wide[0][1:end]
    ]
    return [[wide[0][0], *names, *wide[0][end:]]] + [
        first[:end] + second[1:]
        for first, second in zip(wide[1:], narrow[1:], strict=True)
    ]


def deformers(gpu: Results, cpu: Results, avx2: Results) -> Table:
    positions, normals = "Deformed vertices at 10M", "Triangles, with new normals"
    effects, plain = rows_of(cpu, normals), "2× a plain loop"
    return [["Work", *effects, "Target"]] + [
        [
            label,
            *(cell(results, heading, effect, "ms", beside) for effect in effects),
            target,
        ]
        for label, results, heading, beside, target in [
            (
                "GPU, positions of 10M vertices",
                gpu,
                positions,
                "percent of copy",
                "80% of a copy",
            ),
            ("GPU, 1M triangles with new normals", gpu, normals, "", "0.1"),
            ("AVX-512, positions of 10M vertices", cpu, positions, "ratio", plain),
            ("AVX2, the same", avx2, positions, "ratio", plain),
            ("AVX-512, 1M triangles with new normals", cpu, normals, "", ""),
            ("AVX2, the same", avx2, normals, "", ""),
        ]
    ]


def warp(results: Results) -> Table:
    heading = "Beside Warp at 1M"
    return [["CPU, 1M", "Frame", "Bytes a particle in a frame", "Advancing 2 s"]] + [
        [
            name,
            cell(results, heading, f"{name}, frame", "ms", beside),
            cell(results, heading, f"{name}, frame", "bytes"),
            cell(results, heading, f"{name}, advancing 2 s", "ms", beside),
        ]
        for name, beside in (("Spindrift", ""), ("Warp", "ratio"))
    ]


def pictures(results: Results) -> Table:
    inside, whole = "A step and its picture", "`render` of a million, whole"
    return [["A million sprites", "Step and picture", "`render`", "llvmpipe"]] + [
        [
            row,
            cell(results, inside, row),
            cell(results, whole, row),
            cell(results, whole, row, "gl", "ratio"),
        ]
        for row in rows_of(results, whole)
    ]


def torch(results: Results) -> Table:
    heading = "A step and its picture"
    table = [["A million dots", "Spindrift", "`torch.compile`"]]
    for row in ("1 px", "1 px, clustered"):
        ours = results[Key(heading, f"additive, {row}")].value
        peer = results[Key(heading, f"torch.compile, {row}")].value
        table.append([row, number(ours), f"{number(peer)} ({number(peer / ours)}×)"])
    return table


def starts(cpu: Results, avx2: Results) -> Table:
    heading = "The first picture"
    return [["Scene", "Births in its prewarm", "AVX-512", "AVX2"]] + [
        [
            row,
            cell(cpu, heading, row, "count"),
            *(cell(results, heading, row) for results in (cpu, avx2)),
        ]
        for row in rows_of(cpu, heading)
    ]


def all_tables(gpu: Results, cpu: Results, avx2: Results) -> dict[str, Table]:
    frame, advancing, beside = (
        "Spindrift, frame",
        "Spindrift, advancing 2 s",
        ["ms", "ratio"],
    )

    def on_cpu(results: Results) -> Table:
        return fountain(
            results,
            "CPU",
            ["1M", "16M"],
            [
                ("Frame", frame, [], ""),
                ("Plain C++", "plain C++, frame", beside, "2×"),
                (
                    "The frame's share of a copy's bandwidth",
                    frame,
                    ["percent of copy"],
                    "",
                ),
                ("Advancing, G steps/s", advancing, ["G steps/s", "ratio"], "6× plain"),
            ],
        )

    return {
        "memory": [["Device", "A copy moves, GB/s"]]
        + [
            [name, cell(results, "Memory", "A copy", "GB/s")]
            for name, results in (("GPU", gpu), ("CPU", cpu))
        ],
        "fountain-gpu": fountain(
            gpu,
            "GPU",
            ["1M", "16M", "100M"],
            [
                ("Frame", frame, [], ""),
                (
                    "Index lists over 32-byte structs",
                    "index lists, frame",
                    beside,
                    "3×",
                ),
                ("Thrust", "Thrust, frame", beside, "3×"),
                (
                    "The frame's share of a copy's bandwidth",
                    frame,
                    ["percent of copy"],
                    "90% from 16M",
                ),
                ("Advancing, G steps/s", advancing, ["G steps/s"], "200"),
            ],
        ),
        "fountain-cpu": both_widths(on_cpu(cpu), on_cpu(avx2), shared=1),
        "warp": warp(cpu),
        "small": listing(
            cpu, "A small scene's frame", "CPU", {"Alive": ["count"], "Frame": ["ms"]}
        ),
        "features": features(gpu, cpu, avx2),
        "deformers": deformers(gpu, cpu, avx2),
        "pictures": both_widths(pictures(cpu), pictures(avx2)),
        "torch": torch(cpu),
        "starts": starts(cpu, avx2),
        "exports": listing(
            cpu,
            "Exports",
            "Format",
            {"MB": ["MB"], "Export": beside, "A plain write": ["plain write"]},
        ),
        "reload": listing(
            cpu,
            "Reload",
            "Scene",
            {
                "Alive": ["count"],
                "Same motion": ["ms"],
                "New motion": ["new motion"],
                "A picture alone": ["picture"],
            },
        ),
        "baking": listing(
            cpu,
            "Baking, with motion vectors",
            "Scene",
            {
                "Baking": ["ms"],
                "Error with its vectors": ["error"],
                "With projected velocities": ["error by velocities"],
            },
        ),
    }


def markdown(table: Table) -> str:
    lines = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
