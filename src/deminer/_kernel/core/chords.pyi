from deminer._kernel.pure.chords import choose as choose
from deminer._kernel.pure.chords import find_graph as find_graph
from deminer._kernel.pure.chords import greedy_chords as greedy_chords
