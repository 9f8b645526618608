"""Compares formulas with math-verify: a line of JSON in, a line of JSON out.

It is a process of its own because math-verify can be stopped only by a signal, which a thread cannot
get, and a reply such as 9^{9^{9^9}} would otherwise never come back.
"""

import json
import sys
from dataclasses import replace

from math_verify import LatexExtractionConfig, parse, verify

_USUAL = LatexExtractionConfig()
# Its removal of units would take the t from 4t.
_CONFIG = [replace(_USUAL, normalization_config=replace(_USUAL.normalization_config, units=False))]


def are_equal(gold: str, answer: str) -> bool | None:
    wanted, given = (
        parse(rf"$\boxed{{{formula}}}$", _CONFIG, fallback_mode="no_fallback", parsing_timeout=None)
        for formula in (gold, answer)
    )
    return bool(verify(wanted, given, timeout_seconds=None)) if wanted and given else None


if __name__ == "__main__":
    are_equal("x + 1", "1 + x")
    print("null", flush=True)
    for line in sys.stdin:
        print(json.dumps(are_equal(*json.loads(line))), flush=True)
