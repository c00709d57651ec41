"""`python -m benchmarks [GROUP ...] [--json]`. Exits with 1 if a target is missed."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from importlib import import_module

from benchmarks.results import Result

GROUPS = (
    "window",
    "start",
    "memory",
    "prediction",
    "camera",
    "coach",
    "panel",
    "products",
    "devices",
    "services",
    "sync",
    "fleet",
    "commands",
)


def describe(result: Result) -> str:
    target = f"target {result.target:g}" if result.target else ""
    baseline = f"baseline {result.baseline:.4g} ({result.baseline / result.value:.0f} times)" if result.baseline else ""
    verdict = "" if result.met else "MISSED"
    rest = "  ".join(filter(None, [target, baseline, verdict, result.note]))
    return f"{result.name:62}{result.value:9.3g} {result.unit:3} {rest}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if not set(arguments.groups) <= set(GROUPS):
        parser.error(f"choose among {', '.join(GROUPS)}")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    results = []
    for group in arguments.groups or GROUPS:
        for result in import_module(f"benchmarks.{group}").measure():
            results.append(result)
            print(describe(result), file=sys.stderr if arguments.json else sys.stdout, flush=True)
    if arguments.json:
        print(json.dumps({"results": [asdict(result) | {"met": result.met} for result in results]}))
    return not all(result.met for result in results)


if __name__ == "__main__":
    sys.exit(main())
