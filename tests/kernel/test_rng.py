import os
import subprocess
import sys
from collections import Counter

import pytest

from deminer import generate, generate_many
from deminer._kernel.checks import as_seed
from deminer._kernel.pure.base.rng import Purpose, Rng, scramble, stream


def test_the_words_are_those_of_xoshiro256_plus_plus():
    rng = Rng(1, 2, 3, 4)
    words = [41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205]
    assert [rng.next_word() for _ in words] == words


def test_scramble_is_splitmix64():
    assert scramble(0) == 0xE220A8397B1DCDAF


def test_keys_that_differ_in_any_part_give_unrelated_streams():
    parts = (0, 1, 2, 2**32, 2**64 - 1)
    keys = [(p, s, i, a) for p in Purpose for s in parts for i in parts for a in parts]
    words = [stream(*key).next_word() for key in keys]
    assert len(set(words)) == len(keys)
    for bit in range(64):
        assert 0.4 < sum(word >> bit & 1 for word in words) / len(words) < 0.6


def test_a_bound_that_does_not_divide_the_word_is_still_fair():
    # Without the second draw, multiples of 3 would come up half of the time.
    rng = stream(Purpose.BOARDS, 0, 0, 0)
    counts = Counter(rng.below(3 << 30) % 3 for _ in range(3000))
    assert all(900 < counts[rest] < 1100 for rest in range(3))


def test_fractions_fill_the_unit_interval():
    rng = stream(Purpose.SAMPLES, 0, 0, 0)
    assert {int(10 * rng.fraction()) for _ in range(200)} == set(range(10))


@pytest.mark.native
def test_boards_drawn_side_by_side_are_those_drawn_alone():
    # With so many mines, a few of these boards meet a number that `below` must draw again.
    level, count = "64x64/4000", 4003
    stack = generate_many(level, count, (5, 5), seed=9, threads=1)
    for index in range(count):
        assert (stack[index] == generate(level, (5, 5), seed=9, index=index).mask).all()


def test_fresh_seeds_differ_and_fit_javascript():
    seeds = {as_seed(None) for _ in range(1000)}
    assert len(seeds) == 1000
    assert 2**52 < max(seeds) < 2**53


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_has_fresh_seeds_of_its_own():
    script = """
import os
from deminer._kernel.checks import as_seed
as_seed(None)
if os.fork():
    os.wait()
print(as_seed(None))
"""
    parent, child = subprocess.check_output([sys.executable, "-c", script]).split()
    assert parent != child
