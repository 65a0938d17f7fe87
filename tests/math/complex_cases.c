// Arguments that are hard for the complex functions. Each draw of a random number is a statement of its own, or
// compilers would differ in their order.
#include "check.h"

#include <math.h>
#include <mpc.h>

static double random_up_to(samples *list, double limit) { return limit * (random_scaled(list, 0, 0) - 1); }

static double random_size(samples *list) {
    return random_scaled(list, list->format->least_exponent, list->format->overflow_exponent - 1);
}

static double random_part(samples *list) {
    const format *in = list->format;
    switch (random_between(list, 0, 9)) {
    case 0: return random_size(list);
    case 1: return random_scaled(list, in->least_exponent, in->least_exponent + in->digits + 2);
    case 2: return random_scaled(list, in->overflow_exponent - 3, in->overflow_exponent - 1);
    case 3: return random_near(list, 1);                            // a branch point
    case 4: return (double)random_between(list, 0, 1);              // a cut, or its end
    case 5: return random_up_to(list, 1.5 * in->overflow_exponent); // e^x overflows, and a part of e^z need not
    case 6: return M_PI_2 * (double)random_between(list, 1, 100);
    case 7: return random_scaled(list, -in->digits - 8, in->digits + 8);
    default: return random_scaled(list, -4, 2);
    }
}

// On the diagonal, on the unit circle, or anywhere.
static void draw_point(samples *list, double *parts) {
    double x = random_part(list), y = random_part(list);
    int64_t kind = random_between(list, 0, 7), first = random_between(list, 0, 1);
    if (kind == 0) y = random_up_to(list, x);
    if (kind == 1) x = narrow(list->format, random_up_to(list, 1));
    if (kind == 2) x = narrow(list->format, 1 - random_scaled(list, -list->format->digits, -1));
    if (kind == 1 || kind == 2) y = sqrt(fma(-x, x, 1));
    parts[first] = narrow(list->format, x * random_sign(list));
    parts[1 - first] = narrow(list->format, y * random_sign(list));
}

// The power is in the range, however near the base is to 1.
static void draw_exponent(samples *list, const double *base, double *parts) {
    double size = random_up_to(list, 1.4 * list->format->overflow_exponent) - 0.7 * list->format->overflow_exponent;
    double angle = random_scaled(list, 0, 11), shrink = random_scaled(list, -12, -1);
    mpc_t logarithm, exponent;
    mpc_init2(logarithm, 53), mpc_init2(exponent, 53);
    mpc_set_d_d(logarithm, base[0], base[1], MPC_RNDNN);
    mpc_log(logarithm, logarithm, MPC_RNDNN);
    mpc_set_d_d(exponent, size * shrink, angle * shrink, MPC_RNDNN);
    mpc_div(exponent, exponent, logarithm, MPC_RNDNN);
    parts[0] = mpfr_get_d(mpc_realref(exponent), MPFR_RNDN);
    parts[1] = mpfr_get_d(mpc_imagref(exponent), MPFR_RNDN);
    mpc_clear(logarithm), mpc_clear(exponent);
}

// One part of the quotient, or of the product, all but cancels.
static void draw_parallel(samples *list, const double *other, double *parts) {
    double factor = random_between(list, 0, 1) ? random_scaled(list, -4, 4) : random_size(list);
    int64_t first = random_between(list, 0, 1);
    parts[first] = other[0] * factor * random_sign(list);
    parts[1 - first] = other[1] * factor;
}

void complex_cases(samples *list, size_t count) {
    while (count--) {
        sample arguments = {0};
        draw_point(list, arguments.at);
        switch (count % 8) {
        case 0: arguments.at[2] = (double)random_between(list, -16, 16) / 2; break;
        case 1: draw_parallel(list, arguments.at, arguments.at + 2); break;
        case 2:
        case 3: draw_point(list, arguments.at + 2); break;
        default: draw_exponent(list, arguments.at, arguments.at + 2);
        }
        add(list, arguments);
    }
}
