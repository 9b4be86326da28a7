"""`deminer analyse`: what is safe in a position, why, and otherwise where to guess."""

from typing import Any

import click

from deminer._apps.cli._output import print_json
from deminer._apps.cli._report import report
from deminer._apps.cli._study import how_to_type, study_file, study_options
from deminer._kernel.types import Cell
from deminer._services.study import answers
from deminer.errors import InvalidInput


@click.command(epilog=how_to_type("analyse"))
@click.option("--why", type=(int, int), metavar="ROW COL", help="Explain this cell too.")
@click.option("--win-chances", is_flag=True, help="Show each move's chance to win, not its risk.")
@click.option("--effort", type=float, help="For win chances: a multiple of the default work.")
@study_options
def command(
    why: Cell | None, win_chances: bool, effort: float | None, as_json: bool, **options: Any
) -> None:
    """Show each cell's risk, what is certain, and the best move and why."""
    effort = 1 if win_chances and effort is None else effort
    if effort is not None and options["strategy"] is not None:
        raise InvalidInput("with win chances the move is their best, so leave out --strategy")
    found = study_file(effort=effort, **options)
    study, evaluation = found.study, found.evaluation
    explanation = None if why is None else study.explain(why)
    found.save_pictures(evaluation or study.analysis, explanation or found.move)
    if as_json:
        answer = answers.of_study(study, found.move, explanation, evaluation)
        print_json(answer | found.doubts_as_json())
    else:
        print("\n".join(report(found, explanation)))
