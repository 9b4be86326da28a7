# The tuned numbers of a search. `_solver/effort.py` explains them and gives their values.

from libc.stdint cimport int64_t


cdef struct Effort:
    int endgame_layouts
    int64_t endgame_work
    double endgame_bonus
    int region_layouts
    int64_t region_work

    double frontier_slack, interior_slack
    int width
    double margin, same_score
    int64_t expansion_edges
    double rare, optimism, policy_weight
    int large_frontier

    int rounds
    double reach, growth, decay
    double tolerance, narrowing
    double least_tolerance, tolerance_per_loss
    double typical_bits, spare_bits

    int inner_width
    double inner_margin
    int inner_layouts
    int64_t inner_work
