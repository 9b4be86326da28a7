"""`selfplay.pyx`, compiled."""

from pathlib import Path

from tools.compiling import compiled

selfplay = compiled(Path(__file__).with_name("selfplay.pyx"))
