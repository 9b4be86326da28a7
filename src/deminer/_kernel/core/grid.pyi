from deminer._kernel.pure.grid import count_as_given as count_as_given
from deminer._kernel.pure.grid import count_neighbours as count_neighbours
from deminer._kernel.pure.grid import has_mask_form as has_mask_form
from deminer._kernel.pure.grid import update_board as update_board
