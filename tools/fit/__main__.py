"""Trains the value and policy networks by self-play. It needs PyTorch, and gcc or clang.

    python -m tools.fit --stages 900 --output src/deminer/_kernel/data/networks.npz

Each stage plays games with the networks as they stand, and then trains on them. The same command
resumes a stopped fit from its checkpoint. On one machine the same options give the same weights,
stopped or not, if NumPy's BLAS keeps to one thread.
"""

import argparse
import sys
from pathlib import Path

from tools.compiling import BUILD
from tools.fit.stages import Plan, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", type=int, required=True)
    parser.add_argument("--games", type=int, default=Plan.games, help="in each stage")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument("--rate", type=float, default=Plan.rate, help="the first learning rate")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, default=BUILD / "checkpoint.pickle")
    parser.add_argument("--until", type=int, help="write the output and stop after this stage")
    sys.setswitchinterval(1e-4)  # The games take the GIL between levels, and must not wait long.
    options = vars(parser.parse_args())
    run(Plan(*map(options.pop, ("stages", "games", "seed", "rate"))), **options)
