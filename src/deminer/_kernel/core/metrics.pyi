from deminer._kernel.pure.metrics import fill_bbbv as fill_bbbv
from deminer._kernel.pure.metrics import measure as measure
from deminer._kernel.pure.metrics import solved_bbbv as solved_bbbv
