from deminer._kernel.pure.metrics import count_bbbv as count_bbbv
from deminer._kernel.pure.metrics import measure as measure
from deminer._kernel.pure.metrics import solved_bbbv as solved_bbbv
