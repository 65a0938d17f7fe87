// The three helpers of a correctly rounded division. v_div_scale moves the operands away from the ends of the range,
// v_div_fmas undoes that in the last step of Newton's method, and v_div_fixup deals with special values.
#include "../vector.h"

typedef __float128 wide; // holds the product of two doubles, and any quotient

typedef struct {
    int bias, fraction_width;
    int step;      // the power of two to scale by
    int large_gap; // between the exponents, from which on the quotient is near overflow
    double least_normal;
} format;

static const format of_f16 = {15, 10, 0, 0, 0x1p-14}, of_f32 = {127, 23, 64, 96, 0x1p-126},
                    of_f64 = {1023, 52, 128, 768, 0x1p-1022};

static int stored_exponent(const format *of, double a) {
    if (!isfinite(a)) return 2 * of->bias + 1;
    return fabs(a) < of->least_normal ? 0 : ilogb(a) + of->bias;
}

static bool is_tiny(const format *of, wide a) { return a < of->least_normal && a > -of->least_normal; }

// `value` is the denominator or the numerator. `changes_quotient` is set if only one of the two is scaled.
static double scale(const format *of, double value, double denominator, double numerator, bool *changes_quotient) {
    *changes_quotient = false;
    if (numerator == 0 || denominator == 0) return NAN;
    double up = ldexp(value, of->step), down = ldexp(value, -of->step);
    if (stored_exponent(of, numerator) - stored_exponent(of, denominator) >= of->large_gap) {
        *changes_quotient = true;
        return value == denominator ? up : value;
    }
    if (is_tiny(of, denominator)) return up;
    *changes_quotient = is_tiny(of, (wide)numerator / denominator);
    if (is_tiny(of, (wide)1 / denominator)) return !*changes_quotient || value == denominator ? down : value;
    if (*changes_quotient) return value == numerator ? up : value;
    return stored_exponent(of, numerator) <= of->fraction_width + 1 ? up : value;
}

// An inexact sum gets an odd last digit, so that rounding it again does no harm.
static wide odd_sum(wide a, wide b) {
    union {
        wide value;
        __int128 bits;
    } sum = {a + b};
    wide of_b = sum.value - a, error = (a - (sum.value - of_b)) + (b - of_b);
    if (error < 0 || error > 0) sum.bits = (sum.bits - ((error < 0) != (sum.value < 0))) | 1;
    return sum.value;
}

static wide unscale(const format *of, double a, double b, double quotient) {
    return odd_sum((wide)a * b, quotient) * ldexp(1, fabs(quotient) >= 1 ? of->step : -of->step);
}

static double fix_up(const format *of, double quotient, double denominator, double numerator) {
    bool is_special = !isfinite(denominator) || !isfinite(numerator) || denominator == 0 || numerator == 0;
    if (is_special) return numerator / denominator;
    double sign = copysign(1, denominator) * copysign(1, numerator);
    if (stored_exponent(of, numerator) - stored_exponent(of, denominator) < -(of->bias + of->fraction_width))
        return 0 * sign;
    return isfinite(quotient) ? copysign(quotient, sign) : INFINITY * sign;
}

// clang-format off
VECTOR(v_div_scale_f32, f32, f32, f32, f32, SETS_FLAG, (f32)scale(&of_f32, a, b, c, &flag))
VECTOR(v_div_scale_f64, f64, f64, f64, f64, SETS_FLAG, scale(&of_f64, a, b, c, &flag))
VECTOR(v_div_fmas_f32,  f32, f32, f32, f32, READS_VCC, flag ? (f32)unscale(&of_f32, a, b, c) : fmaf(a, b, c))
VECTOR(v_div_fmas_f64,  f64, f64, f64, f64, READS_VCC, flag ? (f64)unscale(&of_f64, a, b, c) : fma(a, b, c))
VECTOR(v_div_fixup_f16, f16, f16, f16, f16, KEEPS_HALF, fix_up(&of_f16, a, b, c))
TERNARY(v_div_fixup_legacy_f16, f16, fix_up(&of_f16, a, b, c))
TERNARY(v_div_fixup_f32,        f32, (f32)fix_up(&of_f32, a, b, c))
TERNARY(v_div_fixup_f64,        f64, fix_up(&of_f64, a, b, c))
