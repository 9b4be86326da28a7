"""Types real positions in random alphabets and frames, and counts how they are read.

    python -m tools.check_typed --texts 100000

It prints each text that is misread, and fails if there is one. With the total given, it also fails
if under 95% of the standard levels' texts are read rightly. With --crops, it fails if over 7%
are refused.
"""

import argparse
from collections import Counter

from tests.io.formats.typist import judge, type_crop, type_one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--texts", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first text")
    parser.add_argument("--no-total", action="store_true", help="read with an unknown total")
    parser.add_argument("--crops", action="store_true", help="type small pieces, with no total")
    parser.add_argument("--show", default="misread", help="the verdict whose texts are printed")
    arguments = parser.parse_args()

    verdicts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for seed in range(arguments.first, arguments.first + arguments.texts):
        typed = type_crop(seed) if arguments.crops else type_one(seed)
        verdict = judge(typed, has_total=not (arguments.no_total or arguments.crops))
        verdicts[typed.is_standard][verdict] += 1
        if verdict == arguments.show:
            print(f"Seed {seed}:\n{typed.text}\nis\n{typed.position}\n", flush=True)
    for is_standard, counts in verdicts.items():
        shares = (f"{n:,} {verdict} ({n / counts.total():.2%})" for verdict, n in counts.items())
        print("Standard levels:" if is_standard else "Other sizes:", ", ".join(shares))
    standard = verdicts[True]
    if arguments.crops:
        is_shy = sum(counts["refused"] for counts in verdicts.values()) > 0.07 * arguments.texts
    else:
        is_shy = not arguments.no_total and standard["right"] < 0.95 * standard.total()
    raise SystemExit(is_shy or any(counts["misread"] for counts in verdicts.values()))


if __name__ == "__main__":
    main()
