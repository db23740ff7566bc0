"""Rewrites the tables and charts of docs/performance.md from benchmarks/results/."""

import argparse
import re
import sys
from pathlib import Path

import results
from tables import all_tables, markdown

PAGE = Path(__file__).resolve().parents[2] / "docs" / "performance.md"
TABLE = re.compile(r"(<!-- table: ([\w-]+) -->\n)(?:\|.*\n)*")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--keep",
        choices=["h100", "epyc", "epyc-avx2"],
        help="first add a benchmark's output, from standard input",
    )
    action.add_argument(
        "--check", action="store_true", help="only fail if the tables are out of date"
    )
    options = parser.parse_args()
    if options.keep:
        output = sys.stdin.read()
        if ("cuda:" in output) != (options.keep == "h100") and "a copy moves" in output:
            sys.exit(f"these results are not from the device of {options.keep}")
        fresh = results.parse(output)
        if not any(key.figure == "ms" for key in fresh):
            sys.exit("found no results in the input")
        results.keep(options.keep, fresh)

    gpu, cpu = results.load("h100"), results.load("epyc")
    tables = all_tables(gpu, cpu, results.load("epyc-avx2"))
    before = PAGE.read_text(encoding="utf-8")
    after = TABLE.sub(lambda found: found[1] + markdown(tables[found[2]]), before)
    if options.check:
        sys.exit(
            0 if after == before else f"{PAGE} is out of date; run scripts/performance"
        )

    from charts import draw_charts  # only this needs matplotlib

    PAGE.write_text(after, encoding="utf-8")
    draw_charts(PAGE.parent, gpu, cpu)


if __name__ == "__main__":
    main()
