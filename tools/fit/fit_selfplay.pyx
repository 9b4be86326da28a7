"""Plays games with the networks as they stand, and turns them into lessons.

A value lesson is a position with a better estimate of its worth than the network's own. At a
guess and just after one, that is a step of lookahead. While safe cells abound, it comes from the
positions that they lead to on the real board, by Richard Sutton's TD(lambda). A policy lesson is a
set of candidates with their lookahead values.
"""

from libc.math cimport exp, sqrt
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

import numpy as np

from deminer._kernel.core.base.number cimport rough_log2, wide_to_double
from deminer._kernel.core.base.rng cimport scramble
from deminer._kernel.core.base.workspace cimport (
    Buffer, Workspace, free_workspace, release_all, reserve
)
from deminer._kernel.core.boards.playout cimport Playout
from deminer._kernel.core.boards.referee cimport MINED
from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.counting.survey cimport EXACT, recount, survey
from deminer._kernel.core.guessing.effort cimport Effort
from deminer._kernel.core.guessing.endgame cimport solve_endgame
from deminer._kernel.core.guessing.features cimport (
    MOST_CELLS, Sketch, prepare, relative_safety, sketch_position
)
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.guessing.inputs cimport (
    FIGURE_MAINLAND_RISK, FIGURE_TRACTS, FIGURES, REAL_TWINS, Traits
)
from deminer._kernel.core.guessing.network cimport (
    Activity, apply_policy, correction, take_activity, win_chance
)
from deminer._kernel.core.guessing.search cimport (
    MOST_CANDIDATES, Candidate, Search, begin, find_unavoidable_guess, guess_value, leaf_value,
    position_value, shortlist
)
from deminer._kernel.core.logic.deduce cimport deduce_singles
from deminer._kernel.core.logic.knowledge cimport (
    SAFE, UNDECIDED, Knowledge, allocate, cell_at, col_of, copy, deallocate, load, row_of,
    show_number
)
from deminer._kernel.core.weights cimport Weights


cdef enum:
    WIDTH = 3  # candidates taken by merit
    STRAYS = 2  # and at random, so that the networks also learn what is bad
    WILD_ONE_IN = 3  # guesses, at which any cell at all is tried too, as a person might
    SOLVED_LAYOUTS = 100
    SOLVED_WORK = 10_000
    LONGEST_LINE = 1000  # in steps
    SEARCHED_STEPS = 3
    FEW_SAFE_CELLS = 4
    LARGEST_FRONTIER = 500  # A game is given up past this: it costs much, and is all but lost.


cdef extern from *:
    const float LAMBDA "0.6f"
    const float NOISY "0.12f"  # the weight of a lesson whose target depends on the real board
    const float FULL_BITS "12.0f"  # A lesson of fewer than 2^this layouts weighs less.


cdef struct Lesson:
    int64_t start  # of its cells
    float target, weight
    float figures[FIGURES]


cdef struct Choice:  # a candidate of a policy lesson
    float safety, share


cdef class Notebook:
    """Collects lessons of one sort."""

    cdef Buffer lessons, traits, choices
    cdef readonly int64_t count
    cdef int64_t cells

    def __dealloc__(self):
        free(self.lessons.data)
        free(self.traits.data)
        free(self.choices.data)

    def arrays(self):
        """Copies, as `Lessons` takes them."""
        table = _copy_out(&self.lessons, self.count, sizeof(Lesson))
        numbers = table[:, sizeof(int64_t):].view(np.float32)
        choices = _copy_out(&self.choices, self.cells * (self.choices.size > 0), sizeof(Choice))
        return {
            "starts": np.append(table[:, :sizeof(int64_t)].view(np.int64), self.cells),
            "targets": numbers[:, 0],
            "weights": numbers[:, 1],
            "figures": numbers[:, 2:2 + <int>FIGURES],
            "traits": _copy_out(&self.traits, self.cells, sizeof(Traits)),
            "choices": choices.view(np.float32),
        }

    cdef int add(
        self, const Traits* traits, int count, const float* figures, const Choice* choices
    ) except -1 nogil:
        cdef Lesson* lesson = <Lesson*>reserve(&self.lessons, (self.count + 1) * sizeof(Lesson))
        cdef size_t cells = self.cells + count
        lesson[self.count].start = self.cells
        memcpy(lesson[self.count].figures, figures, sizeof(lesson.figures))
        reserve(&self.traits, cells * sizeof(Traits))
        memcpy(<Traits*>self.traits.data + self.cells, traits, count * sizeof(Traits))
        if choices != NULL:
            reserve(&self.choices, cells * sizeof(Choice))
            memcpy(<Choice*>self.choices.data + self.cells, choices, count * sizeof(Choice))
        self.count, self.cells = self.count + 1, cells
        return 0

    cdef void grade(self, int age, float target, float weight) noexcept nogil:
        cdef Lesson* lesson = <Lesson*>self.lessons.data + self.count - 1 - age
        lesson.target, lesson.weight = target, weight

    cdef void withdraw(self, int count) noexcept nogil:
        if count:
            self.count -= count
            self.cells = (<Lesson*>self.lessons.data)[self.count].start


cdef _copy_out(const Buffer* buffer, size_t count, size_t size):
    data = (<char*>buffer.data)[:count * size] if count else b""
    return np.frombuffer(data, np.uint8).reshape(count, size)


cdef class SelfPlay(Playout):
    cdef Knowledge root
    cdef Search search
    cdef Notebook values, policies
    cdef uint64_t random
    cdef float estimates[LONGEST_LINE + 1]  # by step: the network's value,
    cdef float searched[LONGEST_LINE + 1]  # that by lookahead, or -1,
    cdef float importances[LONGEST_LINE + 1]  # and the lesson's weight

    def __cinit__(self, int height, int width):
        allocate(&self.root, height, width)

    def __dealloc__(self):
        deallocate(&self.root)

    def play(self, const uint8_t[:, :, ::1] masks, first_click, Weights weights, Effort effort,
             Notebook values, Notebook policies, uint64_t seed):
        """Play the boards, add their lessons, and return the number won."""
        cdef int first = cell_at(&self.known, first_click[0], first_click[1]), game, wins = 0
        self.search.work = &self.work
        self.search.networks = weights.networks
        self.search.effort = effort
        self.values, self.policies, self.random = values, policies, seed
        with nogil:
            for game in range(masks.shape[0]):
                self.start(&masks[game, 0, 0])
                wins += self.play_one(first)
        return wins

    cdef int play_one(self, int cell) except -1 nogil:
        cdef Knowledge* known = &self.known
        cdef Candidate tried[MOST_CANDIDATES]
        cdef int count, index, length
        while self.referee.numbers[cell] < MINED:
            show_number(known, cell, self.referee.numbers[cell])
            length = self.follow(LONGEST_LINE)
            if length < 0 or self.search.sketch.useful_safe or known.undecided == 0:
                self.teach_line(length, self.estimates[max(length, 0)])
                return known.undecided == 0
            self.show_safe_cells()
            count = self.weigh_candidates(tried)
            cell = tried[0].cell
            self.teach_guess(length, tried[0].value)
            if self.below(WILD_ONE_IN) == 0:
                tried[count].cell = self.any_undecided_cell()
                count += 1
            copy(&self.root, known)
            for index in range(1, count):
                if self.referee.numbers[tried[index].cell] < MINED:
                    self.try_instead(tried[index].cell)
                    copy(known, &self.root)
        return False

    cdef int try_instead(self, int cell) except -1 nogil:
        cdef Knowledge* known = &self.known
        show_number(known, cell, self.referee.numbers[cell])
        cdef int length = self.follow(SEARCHED_STEPS)
        if length >= 0 and known.undecided and not self.search.sketch.useful_safe:
            self.teach_guess(length, position_value(&self.search, known, &self.census, 0))
        else:
            self.teach_line(length, self.estimates[max(length, 0)])
        return 0

    cdef int follow(self, int most) except -2 nogil:
        """Open safe cells in steps, until none is left or `most` steps are done, and return how
        many there were: -1 if the game is given up. Each starts a lesson; the last is sketched.
        """
        cdef Knowledge* known = &self.known
        cdef Sketch* sketch
        cdef int length, cell, _
        for length in range(most + 1):
            if not self.count_afresh():
                self.values.withdraw(length)
                return -1
            begin(&self.search, known, &self.census)
            sketch = self.search.sketch
            sketch.useful_safe = 0
            self.estimates[length] = leaf_value(&self.search, known, &self.census, 0)
            self.importances[length] = _importance(self.estimates[length], &self.census)
            if known.undecided == 0 or not sketch.useful_safe or length == most:
                return length
            self.values.add(sketch.traits, sketch.count, sketch.figures, NULL)
            self.searched[length] = -1
            if length == 0 or length < SEARCHED_STEPS and sketch.useful_safe <= FEW_SAFE_CELLS:
                self.searched[length] = position_value(&self.search, known, &self.census, 0)
                cell = 0
                while known.state[cell] != SAFE:
                    cell = known.safe[self.below(known.safe_count)]
                # One cell, as the search opens them.
                show_number(known, cell, self.referee.numbers[cell])
            else:
                # No guess turns on the middle of a long line, so its steps grow.
                for _ in range(1 + length // 3):
                    self.show_safe_cells()

    cdef int count_afresh(self) except -1 nogil:
        return (
            survey(&self.known, &self.work, &self.census) == EXACT
            and recount(&self.known, &self.work, &self.census) == EXACT
            and self.known.undecided - self.census.interior <= LARGEST_FRONTIER
        )

    cdef void show_safe_cells(self) noexcept nogil:
        cdef Knowledge* known = &self.known
        cdef int index
        for index in range(known.safe_count):
            if known.state[known.safe[index]] == SAFE:
                show_number(known, known.safe[index], self.referee.numbers[known.safe[index]])
        known.safe_count = 0
        deduce_singles(known)

    cdef void teach_line(self, int length, float target) noexcept nogil:
        """Give the last lessons their targets, from that of the position after them."""
        cdef int age, step
        cdef float weight
        for age in range(length):
            step = length - 1 - age
            weight = self.importances[step]
            if self.searched[step] >= 0:
                target = self.searched[step]
            self.values.grade(age, target, weight if self.searched[step] >= 0 else NOISY * weight)
            target += (1 - LAMBDA) * (self.estimates[step] - target)

    cdef int teach_guess(self, int length, float value) except -1 nogil:
        """End a line at a position that needs a guess, whose value a search has found."""
        cdef Sketch* sketch = self.search.sketch
        self.teach_line(length, value if value >= 0 else self.estimates[length])
        if value >= 0:
            sketch_position(sketch, &self.known, &self.census, 0)
            self.values.add(sketch.traits, sketch.count, sketch.figures, NULL)
            self.values.grade(0, value, self.importances[length])
        return 0

    cdef int weigh_candidates(self, Candidate* tried) except -1 nogil:
        """Fill in some candidates with their values, the best first, and return how many."""
        cdef Knowledge* known = &self.known
        cdef Census* census = &self.census
        cdef Guess guess
        cdef int count, index, place
        if wide_to_double(census.layouts) < SOLVED_LAYOUTS:
            if solve_endgame(known, &self.work, census, True, SOLVED_WORK, &guess):
                tried[0] = Candidate(guess.cell, 0, guess.win_chance)
                return 1
        if find_unavoidable_guess(&self.search, known, census, &guess):
            tried[0].cell = guess.cell
            tried[0].value = guess_value(&self.search, known, census, guess.cell, 0, -1)
            return 1

        count = shortlist(&self.search, known, census, MOST_CANDIDATES, 100, tried)
        for index in range(WIDTH, min(count, WIDTH + STRAYS)):
            place = index + min(self.below(count - index), self.below(count - index))
            tried[index], tried[place] = tried[place], tried[index]
        count = min(count, WIDTH + STRAYS)
        place = self.teach_policy(tried, count)
        tried[0], tried[place] = tried[place], tried[0]
        return count

    cdef int teach_policy(self, Candidate* tried, int count) except -1 nogil:
        """Value the candidates that were just sketched, and return the place of the best."""
        cdef Sketch* sketch = self.search.sketch
        cdef Traits traits[WIDTH + STRAYS]
        cdef Choice choices[WIDTH + STRAYS]
        cdef float figures[FIGURES]
        cdef int index, place, best = 0
        cdef double total = 0
        memcpy(figures, sketch.figures, sizeof(figures))
        for index in range(count):
            for place in range(sketch.count):
                if sketch.cells[place] == tried[index].cell:
                    traits[index] = sketch.traits[place]
                    choices[index].safety = relative_safety(sketch, place)
        for index in range(count):
            tried[index].value = guess_value(
                &self.search, &self.known, &self.census, tried[index].cell, 0, 0
            )
            if tried[index].value > tried[best].value:
                best = index
        if count > 1 and tried[best].value > 0:
            for index in range(count):  # A percent less value is an e-th of the share.
                choices[index].share = exp(100 * (tried[index].value / tried[best].value - 1))
                total += choices[index].share
            for index in range(count):
                choices[index].share /= total
            self.policies.add(traits, count, figures, choices)
            # In a game that is all but lost, the values are mostly noise.
            self.policies.grade(0, 0, min(sqrt(10 * tried[best].value), 1.0))
        return best

    cdef int any_undecided_cell(self) noexcept nogil:
        cdef int cell = 0
        while self.known.state[cell] != UNDECIDED:
            cell = self.below(self.known.size)
        return cell

    cdef int below(self, int bound) noexcept nogil:
        self.random += 1
        return ((scramble(self.random) >> 32) * bound) >> 32


cdef inline float _importance(float estimate, const Census* census) noexcept nogil:
    """Guesses are compared by ratios, so a small chance must be known more finely. The errors of
    tiny endgames are large enough to drown the rest, and few guesses turn on them.
    """
    cdef float size = min(rough_log2(census.layouts) / FULL_BITS, 1.0)
    return max(size * size, 0.05) / sqrt(0.04 + 2 * estimate)


def replay(Weights weights, lessons):
    """What the core's own networks make of some lessons: their values, or their corrections."""
    cdef const uint8_t[:, ::1] traits = lessons.traits
    cdef const int64_t[::1] starts = lessons.starts
    cdef const float[:, ::1] figures = np.ascontiguousarray(lessons.figures)
    cdef Workspace work
    cdef Activity activity
    cdef const Traits* first
    cdef const float* board
    cdef Py_ssize_t lesson
    cdef int count
    memset(&work, 0, sizeof(work))
    release_all(&work)
    take_activity(&activity, &work, MOST_CELLS)
    results = []
    for lesson in range(figures.shape[0]):
        first = <const Traits*>&traits[starts[lesson], 0]
        count, board = starts[lesson + 1] - starts[lesson], &figures[lesson, 0]
        if len(lessons.choices):
            apply_policy(weights.networks, first, count, board, &activity)
            results += [correction(&activity, index) for index in range(count)]
        else:
            results.append(win_chance(weights.networks, first, count, board, &activity))
    free_workspace(&work)
    return np.array(results)


def outline(const int8_t[:, ::1] cells, int mines):
    """Part of a position's sketch, for the tests: two figures, and each described cell's twins."""
    cdef Playout solver = Playout(cells.shape[0], cells.shape[1])
    cdef Knowledge* known = &solver.known
    cdef Sketch sketch
    load(known, &cells[0, 0], mines, False)
    survey(known, &solver.work, &solver.census)
    recount(known, &solver.work, &solver.census)
    prepare(&sketch, known, &solver.work)
    sketch_position(&sketch, known, &solver.census, 0)
    twins = {}
    for index in range(sketch.count):
        cell = row_of(known, sketch.cells[index]), col_of(known, sketch.cells[index])
        twins[cell] = sketch.traits[index].reals[<int>REAL_TWINS]
    return sketch.figures[<int>FIGURE_TRACTS], sketch.figures[<int>FIGURE_MAINLAND_RISK], twins
