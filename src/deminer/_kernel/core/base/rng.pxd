# The project's random generator. Its output is frozen: every seeded board rests on it.
#
# It is xoshiro256++ (Blackman and Vigna), keyed through SplitMix64's finaliser (Steele, Lea and
# Flood; Stafford's constants), with Lemire's bounded draw. `pure/base/rng.py` is its twin.

from libc.stdint cimport uint32_t, uint64_t


# What a stream is for, so that two uses of one seed share no numbers. Never 0, never renumbered.
cdef enum Purpose:
    FOR_BOARDS = 1
    FOR_REPAIRS = 2
    FOR_SAMPLES = 3


ctypedef struct Rng:
    uint64_t a
    uint64_t b
    uint64_t c
    uint64_t d


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A bijection in which every bit of the result depends on every bit of `word`."""
    word += 0x9e3779b97f4a7c15ULL
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL
    return word ^ (word >> 31)


cdef inline Rng stream(
    Purpose purpose, uint64_t seed, uint64_t index, uint64_t attempt
) noexcept nogil:
    """The generator for a key. Each step can be undone, so no two keys share a state.

    Undoing them from the all-zero state, which xoshiro must avoid, leads to purpose 0.
    """
    cdef Rng rng
    rng.a = scramble(seed)
    rng.b = scramble(index + rng.a)
    rng.c = scramble(attempt + rng.b)
    rng.d = scramble(<uint64_t>purpose + rng.c)
    rng.a = scramble(rng.a + rng.d)
    rng.b = scramble(rng.b + rng.a)
    rng.c = scramble(rng.c + rng.b)
    return rng


cdef inline uint64_t next_word(Rng* rng) noexcept nogil:
    """64 random bits."""
    cdef uint64_t total = rng.a + rng.d
    cdef uint64_t word = ((total << 23) | (total >> 41)) + rng.a
    cdef uint64_t shifted = rng.b << 17
    rng.c ^= rng.a
    rng.d ^= rng.b
    rng.b ^= rng.c
    rng.a ^= rng.d
    rng.c ^= shifted
    rng.d = (rng.d << 45) | (rng.d >> 19)
    return word


cdef inline uint32_t below(Rng* rng, uint32_t bound) noexcept nogil:
    """One of 0..bound-1, each exactly as likely. `bound` is at least 1."""
    cdef uint64_t product = (next_word(rng) >> 32) * bound
    cdef uint32_t surplus
    if <uint32_t>product < bound:
        surplus = <uint32_t>(0U - bound) % bound
        while <uint32_t>product < surplus:
            product = (next_word(rng) >> 32) * bound
    return <uint32_t>(product >> 32)


cdef inline double fraction(Rng* rng) noexcept nogil:
    """A multiple of 2^-53 in [0, 1)."""
    return <double>(next_word(rng) >> 11) / 9007199254740992.0
