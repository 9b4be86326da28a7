"""Plays a board as the player would, and finds what one other move would have cost at each turn.

A detour makes the other move and plays on as usual. It stops once it is back in a position of the
main line, which most soon are, so its cost is exact for this board and cheap to find.
"""

from libc.math cimport exp
from libc.stdint cimport int8_t, uint64_t, uint8_t
from libc.string cimport memcpy

from deminer._kernel.core.base.rng cimport FOR_SAMPLES, Rng, fraction, stream
from deminer._kernel.core.boards.field cimport PLAYING, WON, field_reset
from deminer._kernel.core.efficiency.outlook cimport BARE_MINE, NUMBER, PLANES, UNPROVED, in_rows
from deminer._kernel.core.efficiency.ranking cimport (
    FEATURES, FIRST_UNITS, MESSAGE_UNITS, OWN_FEATURES, SECOND_UNITS, SENDERS, best_candidate,
    is_candidate, score_of, write_features, write_planes
)
from deminer._kernel.core.efficient cimport CHORD, REVEAL, TOGGLE_FLAG, Click, EfficientPlayer
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.logic cimport knowledge

import numpy as np

SIZES = {
    "planes": PLANES,
    "own": OWN_FEATURES,
    "features": FEATURES,
    "senders": SENDERS,
    "message": MESSAGE_UNITS,
    "first": FIRST_UNITS,
    "second": SECOND_UNITS,
}


cdef enum:
    MOST_CELLS = 512


cdef double TEMPERATURE = 0.11  # in clicks: a move that scores this much less is 1/e as often tried
cdef double LEAST_ODDS = 0.25  # Where the other moves' odds sum to less, some turns get no detour.


cdef class Pairs:
    """Pairs of moves whose costs differed: the player's, and then another."""

    cdef readonly float[:, :, ::1] features
    cdef readonly float[:, :, :, ::1] neighbours  # the planes of each
    cdef readonly int8_t[:, :, ::1] senders  # the kind of each, where it is below SENDERS
    cdef readonly float[::1] savings  # the clicks that the other move saved
    cdef public int count

    def __init__(self, int room):
        self.features = np.zeros((room, 2, FEATURES), np.float32)
        self.neighbours = np.zeros((room, 2, 8, PLANES), np.float32)
        self.senders = np.zeros((room, 2, 8), np.int8)
        self.savings = np.zeros(room, np.float32)


cdef struct Turn:  # of the main line
    bint reached
    int clicks  # made before it
    int guess  # in rows, or -1 if a cell is safe
    Py_ssize_t best, other  # on the outlook's grid; `other` is 0 if there is no detour
    int8_t cells[MOST_CELLS]


cdef class Explorer(EfficientPlayer):
    cdef Rng rng
    cdef Turn turns[MOST_CELLS]  # by the safe cells that are left
    cdef int mines

    def explore(self, const uint8_t[:, ::1] mask, int mines, first_click, uint64_t seed,
                Pairs pairs):
        """Add to the pairs, and return the game's clicks. A lost game adds none, and gives 0."""
        cdef int first = knowledge.in_rows(&self.known, self.index(first_click)), left
        if mask.shape[0] * mask.shape[1] > MOST_CELLS:
            raise ValueError("this board is too large to fit on")
        self.rng, self.mines = stream(FOR_SAMPLES, seed, 0, 0), mines
        field_reset(&self.field, &mask[0, 0], mines)
        self.make(Click(REVEAL, first, first))
        cdef int clicks = self.play_main_line()
        if self.field.state != WON:
            return 0
        for left in range(1, MOST_CELLS):
            if self.turns[left].reached and self.turns[left].other:
                self.try_detour(left, clicks, pairs)
        return clicks

    cdef int play_main_line(self) except -1:
        cdef int clicks = 1, outcome, left
        cdef Guess guess
        cdef Turn* turn
        for left in range(MOST_CELLS):
            self.turns[left].reached = False
        while self.field.state == PLAYING:
            turn = &self.turns[self.field.safe_left]
            turn.reached, turn.clicks, turn.guess, turn.other = True, clicks, -1, 0
            memcpy(turn.cells, self.field.cells, self.field.height * self.field.width)
            outcome = self.look()
            if self.known.safe_count:
                self.choose_two(turn)
                clicks += self.carry_out(turn.best)
            else:
                self.decide(outcome, &guess)
                turn.guess = knowledge.in_rows(&self.known, guess.cell)
                self.make(Click(REVEAL, turn.guess, turn.guess))
                clicks += 1
        return clicks

    cdef int try_detour(self, int left, int main_clicks, Pairs pairs) except -1:
        cdef const Turn* start = &self.turns[left]
        cdef const Turn* turn
        cdef int row = pairs.count
        self.go_back_to(left)
        cdef int clicks = start.clicks + self.carry_out(start.other)
        while self.field.state == PLAYING:
            turn = &self.turns[self.field.safe_left]
            if turn.reached and self.is_back_at(turn):
                clicks += main_clicks - turn.clicks
                break
            self.look()
            if self.known.safe_count:
                clicks += self.carry_out(best_candidate(self.outlook, &self.ranker))
            else:  # Every line is stuck in the same positions.
                self.make(Click(REVEAL, turn.guess, turn.guess))
                clicks += 1
        if clicks != main_clicks and row < pairs.savings.shape[0]:
            self.go_back_to(left)
            self.describe(start.best, pairs, row, 0)
            self.describe(start.other, pairs, row, 1)
            pairs.savings[row] = main_clicks - clicks
            pairs.count += 1
        return 0

    cdef int go_back_to(self, int left) except -1:
        memcpy(self.field.cells, self.turns[left].cells, self.field.height * self.field.width)
        self.field.safe_left, self.field.state = left, PLAYING
        return self.look()

    cdef int look(self) except -1:
        cdef int outcome = self.find_chances(self.field.cells, self.mines)
        if self.known.safe_count:
            self.outlook.load(self.field.cells, self.chances)
            self.outlook.survey()
        return outcome

    cdef bint is_back_at(self, const Turn* turn) noexcept:
        """Whether the position is the turn's, but for flags that no chord can use any more."""
        cdef const int8_t* cells = self.field.cells
        cdef int cell
        for cell in range(self.field.height * self.field.width):
            if cells[cell] != turn.cells[cell] and (
                not self.field.mask[cell] or self.is_near_work(cell)
            ):
                return False
        return True

    cdef bint is_near_work(self, int mine) noexcept:
        cdef int width = self.field.width, row, col, cell
        for row in range(max(mine // width - 2, 0), min(mine // width + 3, self.field.height)):
            for col in range(max(mine % width - 2, 0), min(mine % width + 3, width)):
                cell = row * width + col
                if self.field.cells[cell] < 0 and not self.field.mask[cell]:
                    return True
        return False

    cdef void choose_two(self, Turn* turn) noexcept:
        """The best candidate, and another, which is the likelier the nearer its score is."""
        cdef Py_ssize_t cells[MOST_CELLS]
        cdef double odds[MOST_CELLS]
        cdef Py_ssize_t cell
        cdef int count = 0, best = 0, index
        for cell in range(self.outlook.size):
            if is_candidate(self.outlook, cell):
                cells[count], odds[count] = cell, score_of(self.outlook, &self.ranker, cell)
                if not count or odds[count] > odds[best]:
                    best, turn.best = count, cell
                count += 1
        cdef double top = odds[best], total = 0
        for index in range(count):
            odds[index] = 0 if index == best else exp((odds[index] - top) / TEMPERATURE)
            total += odds[index]
        cdef double left = fraction(&self.rng) * max(total, LEAST_ODDS)
        for index in range(count):
            left -= odds[index]
            if left < 0:
                turn.other = cells[index]
                return

    cdef int carry_out(self, Py_ssize_t aim) noexcept:
        """Returns the clicks. A chord's flags are placed with no further thought."""
        cdef bint is_chord = self.outlook.kinds[aim] == NUMBER
        cdef int clicks = 1
        cdef Py_ssize_t step
        for step in self.outlook.offsets:
            if is_chord and self.outlook.kinds[aim + step] == BARE_MINE:
                self.make(Click(TOGGLE_FLAG, in_rows(self.outlook, aim + step), 0))
                clicks += 1
        self.make(Click(CHORD if is_chord else REVEAL, in_rows(self.outlook, aim), 0))
        return clicks

    cdef void describe(self, Py_ssize_t cell, Pairs pairs, int row, int side) noexcept:
        cdef Py_ssize_t neighbour
        cdef int direction
        write_features(self.outlook, cell, &pairs.features[row, side, 0])
        for direction in range(8):
            neighbour = cell + self.outlook.offsets[direction]
            write_planes(self.outlook, neighbour, &pairs.neighbours[row, side, direction, 0])
            pairs.senders[row, side, direction] = self.outlook.kinds[neighbour] - UNPROVED
