"""The kept results: a CSV file for each machine, filled from what the benchmarks print."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent.parent / "results"


class Key(NamedTuple):
    heading: str
    row: str
    figure: str = "ms"


class Figure(NamedTuple):
    value: float
    missed: bool = False


Results = dict[Key, Figure]

NUMBER = r"(\d[\d.]*(?:e[+-]\d+)?)"
VERDICT = r"(?: \(target [\d.]+: (met|MISSED)\))?"
# How each figure reads in the remark that ends a row, with # for its number.
REMARKS = {
    "ratio": "#x[a-zA-Z ]*?(?= \\(|[,;]|$)",
    "percent of copy": "#% of (?:a )?copy",
    "G steps/s": "# G steps/s",
    "bytes": "# B a particle",
    "MB": "# MB",
    "plain write": "written plainly in # ms",
    "new motion": "with new motion # ms",
    "picture": "a picture alone # ms",
    "error": "at 0.25: #",
    "error by velocities": "at 0.25: [^;]*velocities #",
}
HEADING = re.compile(r"(.+?) +(?:count +ms +hash|gl, ms +compute) *$")
ROW = re.compile(rf"(.+?) +(\d+) +{NUMBER}(?: +[0-9a-f]{{16}})?(?: +(.*))?$")
COPY = re.compile(rf".*; a copy moves {NUMBER} GB/s")


def figures_in(remark: str) -> Iterator[tuple[str, Figure]]:
    for name, pattern in REMARKS.items():
        if found := re.search(pattern.replace("#", NUMBER) + VERDICT, remark):
            yield name, Figure(float(found[1]), found[2] == "MISSED")


def parse(output: str) -> Results:
    results = Results()
    heading = None
    for line in output.splitlines():
        if found := COPY.match(line):
            results[Key("Memory", "A copy", "GB/s")] = Figure(float(found[1]))
        elif found := HEADING.match(line):
            heading = found[1]
            is_beside_gl = "gl, ms" in line
        elif heading and (found := ROW.match(line)):
            row, count, remark = found[1], int(found[2]), found[4] or ""
            where = heading
            if heading == "Deformed vertices":  # its rows repeat for each size
                where += f" at {round(count / 1e6)}M"
            timed = re.search(rf"(?:^|; ){NUMBER} (?:us|m?s){VERDICT}", remark)
            missed = timed is not None and timed[2] == "MISSED"
            results[Key(where, row)] = Figure(float(found[3]), missed)
            results[Key(where, row, "gl" if is_beside_gl else "count")] = Figure(count)
            for name, figure in figures_in(remark):
                results[Key(where, row, name)] = figure
    return results


def load(machine: str) -> Results:
    with (FOLDER / f"{machine}.csv").open(newline="") as file:
        return {
            Key(line["heading"], line["row"], line["figure"]): Figure(
                float(line["value"]), line["target"] == "missed"
            )
            for line in csv.DictReader(file)
        }


def keep(machine: str, fresh: Results) -> None:
    """Replaces the rows that were measured again, and leaves the others."""
    rows = {key[:2] for key in fresh}
    kept = {key: figure for key, figure in load(machine).items() if key[:2] not in rows}
    with (FOLDER / f"{machine}.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*Key._fields, "value", "target"])
        for key, (value, missed) in sorted(
            (kept | fresh).items(), key=lambda item: item[0].heading
        ):
            writer.writerow([*key, f"{value:.10g}", "missed" if missed else ""])
