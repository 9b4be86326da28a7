from deminer._kernel.pure.analysis import analyse as analyse
from deminer._kernel.pure.analysis import analyse_fragment as analyse_fragment
from deminer._kernel.pure.analysis import analyse_stack as analyse_stack
from deminer._kernel.pure.analysis import count_outcomes as count_outcomes
from deminer._kernel.pure.analysis import follow_clues as follow_clues
from deminer._kernel.pure.analysis import outcomes_stack as outcomes_stack
