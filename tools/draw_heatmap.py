"""Draws docs/images/heatmap.png: an expert game at a point where no single clue gives a move."""

from pathlib import Path

from deminer import hint, render
from deminer._boards.generation import generate
from deminer._solver.analysis import analyse
from deminer.game import Game

SEED = 0
PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "heatmap.png"


def main() -> None:
    game = Game(generate("expert", no_guess=True, seed=SEED))
    while (move := hint(game.position)).logic == "single" or (game.cells >= 0).mean() < 0.35:
        game.reveal(*move.cell)
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_bytes(render.png(analyse(game.position), mark=move.cell, cell_size=56))
    print(move)


if __name__ == "__main__":
    main()
