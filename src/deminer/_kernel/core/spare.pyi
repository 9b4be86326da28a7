from deminer._kernel.pure.spare import keep_spare as keep_spare
from deminer._kernel.pure.spare import take_spare as take_spare
