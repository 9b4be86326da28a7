"""The project's random generator. Its output is frozen: every seeded board rests on it.

It is xoshiro256++ (Blackman and Vigna), keyed through SplitMix64's finaliser (Steele, Lea and
Flood; Stafford's constants), with Lemire's bounded draw. `core/base/rng.pxd` is its twin.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Final

_WORD: Final = 2**64 - 1


class Purpose(IntEnum):
    """What a stream is for, so that two uses of one seed share no numbers. Never 0."""

    BOARDS = 1
    REPAIRS = 2
    SAMPLES = 3


@dataclass(slots=True)
class Rng:
    a: int
    b: int
    c: int
    d: int

    def next_word(self) -> int:
        """64 random bits."""
        word = (_rotate((self.a + self.d) & _WORD, 23) + self.a) & _WORD
        shifted = (self.b << 17) & _WORD
        self.c ^= self.a
        self.d ^= self.b
        self.b ^= self.c
        self.a ^= self.d
        self.c ^= shifted
        self.d = _rotate(self.d, 45)
        return word

    def below(self, bound: int) -> int:
        """One of 0..bound-1, each exactly as likely. `bound` is in 1..2^32-1."""
        while True:
            value, rest = divmod((self.next_word() >> 32) * bound, 2**32)
            if rest >= 2**32 % bound:
                return value

    def fraction(self) -> float:
        """A multiple of 2^-53 in [0, 1)."""
        return (self.next_word() >> 11) / 2**53


def stream(purpose: Purpose, seed: int, index: int, attempt: int) -> Rng:
    """The generator for a key. Each step can be undone, so no two keys share a state.

    Undoing them from the all-zero state, which xoshiro must avoid, leads to purpose 0.
    """
    a = scramble(seed)
    b = scramble(index + a)
    c = scramble(attempt + b)
    d = scramble(purpose + c)
    a = scramble(a + d)
    b = scramble(b + a)
    c = scramble(c + b)
    return Rng(a, b, c, d)


def scramble(word: int) -> int:
    """A bijection on 64 bits, in which every bit of the result depends on every bit of `word`."""
    word = (word + 0x9E3779B97F4A7C15) & _WORD
    word = ((word ^ (word >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
    word = ((word ^ (word >> 27)) * 0x94D049BB133111EB) & _WORD
    return word ^ (word >> 31)


def _rotate(word: int, bits: int) -> int:
    return ((word << bits) & _WORD) | (word >> (64 - bits))
