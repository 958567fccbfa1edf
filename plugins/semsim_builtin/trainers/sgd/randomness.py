"""Random numbers that follow from a seed and a counter, so that no generator's state need be kept."""

import numpy as np

from semsim.compiling import helper


@helper
def random_bits(seed: int, counter: int) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    bits = np.uint64(seed) + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def below(bits: np.uint64, limit: int) -> np.int64:
    """A number in range(limit), from the upper half of `bits`."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@helper
def fraction(bits: np.uint64) -> np.float32:
    """A number in [0, 1), from the lower half of `bits`."""
    return np.float32(np.int32(bits & np.uint64(0xFFFFFF))) * np.float32(2**-24)
