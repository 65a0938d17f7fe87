// __builtin_powi, by repeated squaring. As on the host, it has no bound on its error.
#include "device/math/real.h"

real NAME(__powi)(real x, int power) { // NOLINT(bugprone-reserved-identifier)
    unsigned rest = power < 0 ? -(unsigned)power : (unsigned)power;
    real product = rest & 1 ? x : 1;
    while (rest >>= 1) {
        x *= x;
        if (rest & 1) product *= x;
    }
    return power < 0 ? 1 / product : product;
}
