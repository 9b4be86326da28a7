/* A non-negative number with a double's precision and almost no limit on its range.
 *
 * Its value is mantissa * 2^(256 * exponent), with the mantissa in [2^-128, 2^128) or 0.
 * Only powers of two rescale it, so it rounds just as a double would.
 */
#ifndef DEMINER_WIDE_H
#define DEMINER_WIDE_H

typedef struct {
    double mantissa;
    int exponent;
} Wide;

#define WIDE_ZERO_EXPONENT (-(1 << 28))

static inline Wide wide_make(double mantissa, int exponent) {
    Wide result;
    while (mantissa >= 0x1p128) mantissa *= 0x1p-256, exponent++;
    if (mantissa == 0) exponent = WIDE_ZERO_EXPONENT;
    else while (mantissa < 0x1p-128) mantissa *= 0x1p256, exponent--;
    result.mantissa = mantissa;
    result.exponent = exponent;
    return result;
}

static inline Wide wide_times(Wide a, Wide b) {
    return wide_make(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

static inline Wide wide_over(Wide a, Wide b) {
    return wide_make(a.mantissa / b.mantissa, a.exponent - b.exponent);
}

static inline Wide wide_plus(Wide a, Wide b) {
    int gap = a.exponent - b.exponent;
    if (gap == 0) return wide_make(a.mantissa + b.mantissa, a.exponent);
    if (gap == 1) return wide_make(a.mantissa + b.mantissa * 0x1p-256, a.exponent);
    if (gap == -1) return wide_make(a.mantissa * 0x1p-256 + b.mantissa, b.exponent);
    return gap > 0 ? a : b;
}

/* Overflows to infinity and underflows to 0. */
static inline double wide_to_double(Wide a) {
    int steps = a.exponent < -6 ? -6 : a.exponent > 6 ? 6 : a.exponent;
    for (; steps > 0; steps--) a.mantissa *= 0x1p256;
    for (; steps < 0; steps++) a.mantissa *= 0x1p-256;
    return a.mantissa;
}

#endif
