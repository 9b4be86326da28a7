"""Plays for the fewest clicks: one click, or whole games."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.boards cimport playout
from deminer._kernel.core.boards.field cimport (
    FLAG, PLAYING, WON, field_chord, field_flag, field_over, field_reset, field_reveal, field_slots
)
from deminer._kernel.core.counting.inference cimport IMPOSSIBLE
from deminer._kernel.core.efficiency cimport outlook
from deminer._kernel.core.efficiency.outlook cimport BARE_MINE, SAFE_CELL
from deminer._kernel.core.efficiency.ranking cimport best_candidate
from deminer._kernel.core.guessing.fifty_fifties cimport is_in_fifty_fifty
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.logic.knowledge cimport in_rows

from deminer.errors import FalseProof, InvalidInput


cdef class EfficientPlayer(Adviser):
    """For boards of one shape. It belongs to one thread, and needs `rank_with` before all else."""

    def __cinit__(self, int height, int width, double budget=1.0):
        cdef size_t cells = height * width, slots = field_slots(height, width)
        self.outlook = Outlook(height, width)
        self.chances = <double*>malloc(cells * (sizeof(double) + 2) + slots * sizeof(int32_t))
        if self.chances == NULL:
            raise MemoryError
        cdef int32_t* queue = <int32_t*>(self.chances + cells)
        cdef int8_t* shown = <int8_t*>(queue + slots)
        field_over(&self.field, height, width, shown, <uint8_t*>shown + cells, queue)

    def __dealloc__(self):
        free(self.chances)

    def rank_with(self, const float[::1] weights):
        if weights.shape[0] * sizeof(float) != sizeof(Ranker):
            raise InvalidInput("these weights do not fit the network that ranks clicks")
        memcpy(&self.ranker, &weights[0], sizeof(Ranker))

    def choose(self, const int8_t[:, ::1] cells, const double[:, ::1] chances):
        cdef Click click
        with nogil:
            click = self.safe_click(&cells[0, 0], &chances[0, 0])
        return click.kind, divmod(click.cell, cells.shape[1]), divmod(click.aim, cells.shape[1])

    def play_many(self, const uint8_t[:, :, ::1] masks, first_click, uint8_t[::1] endings,
                  int32_t[::1] guess_counts, int32_t[::1] click_counts):
        cdef int first = in_rows(&self.known, self.index(first_click))
        cdef Py_ssize_t game
        with nogil:
            for game in range(masks.shape[0]):
                endings[game] = self.play(
                    &masks[game, 0, 0], first, &guess_counts[game], &click_counts[game], None
                )

    def trace(self, const uint8_t[:, ::1] mask, first_click):
        cdef int first = in_rows(&self.known, self.index(first_click)), ending
        cdef int32_t guesses, clicks
        cdef list trace = [(REVEAL, first_click, None)]
        with nogil:
            ending = self.play(&mask[0, 0], first, &guesses, &clicks, trace)
        return ending == playout.WON, trace

    cdef int play(
        self, const uint8_t* mask, int first, int32_t* guesses, int32_t* clicks, list trace
    ) except -1 nogil:
        """Referee one game, and return its GameResult. `trace`, unless None, gets each click."""
        cdef Field* field = &self.field
        cdef Click click = Click(REVEAL, first, first)
        cdef Guess guess
        cdef int mines = 0, cell, outcome = 0
        cdef bint guessed = False
        for cell in range(field.height * field.width):
            mines += mask[cell]
        field_reset(field, mask, mines)
        self.make(click)
        guesses[0], clicks[0] = 0, 1
        while field.state == PLAYING:
            check_interrupt(&self.work.poller, 16 * self.known.size)
            if click.kind != TOGGLE_FLAG:  # A flag changes no chance.
                outcome = self.find_chances(field.cells, mines)
            guessed = not self.known.safe_count
            if guessed:
                self.check_unfinished(True)
                self.decide(outcome, &guess)
                cell = in_rows(&self.known, guess.cell)
                click = Click(REVEAL, cell, cell)
            else:
                click = self.safe_click(field.cells, self.chances)
            self.make(click)
            guesses[0] += guessed
            clicks[0] += 1
            if trace is not None:
                with gil:
                    source = guess.source if guessed else None
                    trace.append((click.kind, divmod(click.cell, field.width), source))
        if field.state == WON:
            return playout.WON
        if clicks[0] > 1 and not guessed:
            with gil:
                raise FalseProof("a click that the solver had proved safe opened a mine")
        if guessed and is_in_fifty_fifty(&self.known, &self.work, &self.counts, guess.cell):
            return playout.LOST_TO_FIFTY_FIFTY
        return playout.LOST

    cdef void make(self, Click click) noexcept nogil:
        cdef int row = click.cell // self.field.width, col = click.cell % self.field.width
        if click.kind == REVEAL:
            field_reveal(&self.field, row, col)
        elif click.kind == CHORD:
            field_chord(&self.field, row, col)
        else:
            field_flag(&self.field, row, col)

    cdef int find_chances(self, const int8_t* cells, int mines) except -1 nogil:
        cdef int outcome = self.take_up(cells, mines)
        if outcome == IMPOSSIBLE:
            self.check_unfinished(False)
        self.write_chances(cells, self.chances)
        return outcome

    cdef Click safe_click(self, const int8_t* cells, const double* chances) noexcept nogil:
        """Some cell must be safe. A flag on one has to come off at some time, so that is first."""
        cdef int cell
        for cell in range(self.field.height * self.field.width):
            if cells[cell] == FLAG and chances[cell] == 0:
                return Click(TOGGLE_FLAG, cell, cell)
        self.outlook.load(cells, chances)
        self.outlook.survey()
        return self.click_towards(best_candidate(self.outlook, &self.ranker))

    cdef Click click_towards(self, Py_ssize_t aim) noexcept nogil:
        cdef int target = outlook.in_rows(self.outlook, aim)
        cdef Py_ssize_t step
        if self.outlook.kinds[aim] == SAFE_CELL:
            return Click(REVEAL, target, target)
        for step in self.outlook.offsets:
            if self.outlook.kinds[aim + step] == BARE_MINE:
                return Click(TOGGLE_FLAG, outlook.in_rows(self.outlook, aim + step), target)
        return Click(CHORD, target, target)
