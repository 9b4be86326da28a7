"""Works out a grid however it is typed. `choice.read` is the way in.

1. `blocks` finds the lines that may be a grid.
2. `frames` cuts them into cells in each plausible way, with `ornaments`, `labels` and `cells`.
3. `meanings` gives the symbols each plausible meaning, from the `vocabulary`.
4. `choice` checks the cheapest readings by the rules, and takes one only if no other comes close.

Every choice has a cost, roughly the natural logarithm of the odds against it. `drawing` reads the
grids that deminer prints itself.
"""
