// The special values of C17's Annex G.6, in the order of its clauses.
#include "complex_check.h"

#include <math.h>
#include <string.h>

// Sets of numbers.
enum { ZERO = 1, ONE = 2, OTHER_POSITIVE = 4, INF = 8, MINUS_ZERO = 16, NEGATIVE = 32, MINUS_INF = 64, NAN_ = 128 };
enum {
    POSITIVE = ONE | OTHER_POSITIVE,
    UNSIGNED = ZERO | POSITIVE,
    ZEROS = ZERO | MINUS_ZERO,
    INFS = INF | MINUS_INF,
    FINITE = ZEROS | POSITIVE | NEGATIVE,
    ANY = FINITE | INFS | NAN_,
};

typedef enum { AS_GIVEN, OPEN, OF_COSINE, OF_SINE, OF_DOUBLED_SINE } sign_rule;

typedef struct {
    long double value;
    sign_rule sign;
} part;

// For the upper half plane, and for its right half if the function is odd or even. Any other argument that is not
// finite gives NaN + i NaN.
typedef struct {
    const char *name;
    int xs, ys;
    part real, imaginary;
} rule;

#define PI 3.14159265358979323846264338327950288L
#define IS(value) {value, AS_GIVEN}

// clang-format off
static const rule rules[] = {
    {"cacos",  ZEROS,     ZERO,       IS(PI / 2),            IS(-0.0)},
    {"cacos",  ZEROS,     NAN_,       IS(PI / 2),            IS(NAN)},
    {"cacos",  FINITE,    INF,        IS(PI / 2),            IS(-INFINITY)},
    {"cacos",  MINUS_INF, UNSIGNED,   IS(PI),                IS(-INFINITY)},
    {"cacos",  INF,       UNSIGNED,   IS(0),                 IS(-INFINITY)},
    {"cacos",  MINUS_INF, INF,        IS(3 * PI / 4),        IS(-INFINITY)},
    {"cacos",  INF,       INF,        IS(PI / 4),            IS(-INFINITY)},
    {"cacos",  INFS,      NAN_,       IS(NAN),               {INFINITY, OPEN}},
    {"cacos",  NAN_,      INF,        IS(NAN),               IS(-INFINITY)},

    {"cacosh", ZEROS,     ZERO,       IS(0),                 IS(PI / 2)},
    {"cacosh", FINITE,    INF,        IS(INFINITY),          IS(PI / 2)},
    {"cacosh", ZEROS,     NAN_,       IS(NAN),               {PI / 2, OPEN}},
    {"cacosh", MINUS_INF, UNSIGNED,   IS(INFINITY),          IS(PI)},
    {"cacosh", INF,       UNSIGNED,   IS(INFINITY),          IS(0)},
    {"cacosh", MINUS_INF, INF,        IS(INFINITY),          IS(3 * PI / 4)},
    {"cacosh", INF,       INF,        IS(INFINITY),          IS(PI / 4)},
    {"cacosh", INFS,      NAN_,       IS(INFINITY),          IS(NAN)},
    {"cacosh", NAN_,      INF,        IS(INFINITY),          IS(NAN)},

    {"casinh", ZERO,      ZERO,       IS(0),                 IS(0)},
    {"casinh", UNSIGNED,  INF,        IS(INFINITY),          IS(PI / 2)},
    {"casinh", INF,       UNSIGNED,   IS(INFINITY),          IS(0)},
    {"casinh", INF,       INF,        IS(INFINITY),          IS(PI / 4)},
    {"casinh", INF,       NAN_,       IS(INFINITY),          IS(NAN)},
    {"casinh", NAN_,      ZERO,       IS(NAN),               IS(0)},
    {"casinh", NAN_,      INF,        {INFINITY, OPEN},      IS(NAN)},

    {"catanh", ZERO,      ZERO,       IS(0),                 IS(0)},
    {"catanh", ZERO,      NAN_,       IS(0),                 IS(NAN)},
    {"catanh", ONE,       ZERO,       IS(INFINITY),          IS(0)},
    {"catanh", UNSIGNED,  INF,        IS(0),                 IS(PI / 2)},
    {"catanh", INF,       UNSIGNED,   IS(0),                 IS(PI / 2)},
    {"catanh", INF,       INF,        IS(0),                 IS(PI / 2)},
    {"catanh", INF,       NAN_,       IS(0),                 IS(NAN)},
    {"catanh", NAN_,      INF,        {0, OPEN},             IS(PI / 2)},

    {"ccosh",  ZERO,      ZERO,       IS(1),                 IS(0)},
    {"ccosh",  ZERO,      INF | NAN_, IS(NAN),               {0, OPEN}},
    {"ccosh",  INF,       ZERO,       IS(INFINITY),          IS(0)},
    {"ccosh",  INF,       POSITIVE,   {INFINITY, OF_COSINE}, {INFINITY, OF_SINE}},
    {"ccosh",  INF,       INF,        {INFINITY, OPEN},      IS(NAN)},
    {"ccosh",  INF,       NAN_,       IS(INFINITY),          IS(NAN)},
    {"ccosh",  NAN_,      ZERO,       IS(NAN),               {0, OPEN}},

    {"csinh",  ZERO,      ZERO,       IS(0),                 IS(0)},
    {"csinh",  ZERO,      INF | NAN_, {0, OPEN},             IS(NAN)},
    {"csinh",  INF,       ZERO,       IS(INFINITY),          IS(0)},
    {"csinh",  INF,       POSITIVE,   {INFINITY, OF_COSINE}, {INFINITY, OF_SINE}},
    {"csinh",  INF,       INF | NAN_, {INFINITY, OPEN},      IS(NAN)},
    {"csinh",  NAN_,      ZERO,       IS(NAN),               IS(0)},

    {"ctanh",  ZERO,      ZERO,       IS(0),                 IS(0)},
    {"ctanh",  ZERO,      INF | NAN_, IS(0),                 IS(NAN)},
    {"ctanh",  INF,       UNSIGNED,   IS(1),                 {0, OF_DOUBLED_SINE}},
    {"ctanh",  INF,       INF | NAN_, IS(1),                 {0, OPEN}},
    {"ctanh",  NAN_,      ZERO,       IS(NAN),               IS(0)},

    {"cexp",   ZEROS,     ZERO,       IS(1),                 IS(0)},
    {"cexp",   INF,       ZERO,       IS(INFINITY),          IS(0)},
    {"cexp",   MINUS_INF, UNSIGNED,   {0, OF_COSINE},        {0, OF_SINE}},
    {"cexp",   INF,       POSITIVE,   {INFINITY, OF_COSINE}, {INFINITY, OF_SINE}},
    {"cexp",   MINUS_INF, INF | NAN_, {0, OPEN},             {0, OPEN}},
    {"cexp",   INF,       INF | NAN_, {INFINITY, OPEN},      IS(NAN)},
    {"cexp",   NAN_,      ZERO,       IS(NAN),               IS(0)},

    {"clog",   MINUS_ZERO, ZERO,      IS(-INFINITY),         IS(PI)},
    {"clog",   ZERO,      ZERO,       IS(-INFINITY),         IS(0)},
    {"clog",   FINITE,    INF,        IS(INFINITY),          IS(PI / 2)},
    {"clog",   MINUS_INF, UNSIGNED,   IS(INFINITY),          IS(PI)},
    {"clog",   INF,       UNSIGNED,   IS(INFINITY),          IS(0)},
    {"clog",   MINUS_INF, INF,        IS(INFINITY),          IS(3 * PI / 4)},
    {"clog",   INF,       INF,        IS(INFINITY),          IS(PI / 4)},
    {"clog",   INFS,      NAN_,       IS(INFINITY),          IS(NAN)},
    {"clog",   NAN_,      INF,        IS(INFINITY),          IS(NAN)},

    {"csqrt",  ZEROS,     ZERO,       IS(0),                 IS(0)},
    {"csqrt",  ANY,       INF,        IS(INFINITY),          IS(INFINITY)},
    {"csqrt",  MINUS_INF, UNSIGNED,   IS(0),                 IS(INFINITY)},
    {"csqrt",  INF,       UNSIGNED,   IS(INFINITY),          IS(0)},
    {"csqrt",  MINUS_INF, NAN_,       IS(NAN),               {INFINITY, OPEN}},
    {"csqrt",  INF,       NAN_,       IS(INFINITY),          IS(NAN)},
};
// clang-format on

static int set_of(double x) {
    if (isnan(x)) return NAN_;
    if (isinf(x)) return x > 0 ? INF : MINUS_INF;
    if (x == 0) return signbit(x) ? MINUS_ZERO : ZERO;
    if (x < 0) return NEGATIVE;
    return x == 1 ? ONE : OTHER_POSITIVE;
}

static long double value_of(part given, long double y, bool is_mirrored, double result) {
    if (given.sign == OPEN) return copysignl(given.value, result);
    long double signs[] = {
        [AS_GIVEN] = given.value, [OF_COSINE] = cosl(y), [OF_SINE] = sinl(y), [OF_DOUBLED_SINE] = sinl(2 * y)};
    return copysignl(given.value, is_mirrored ? -signs[given.sign] : signs[given.sign]);
}

static bool is_named(const char *name, const char *other) { return strcmp(name, other) == 0; }

// All keep conjugates: f(x - iy) is the conjugate of f(x + iy).
static bool find_in_rules(const char *name, double complex z, double complex result, wide *value) {
    bool is_odd =
        is_named(name, "casinh") || is_named(name, "catanh") || is_named(name, "csinh") || is_named(name, "ctanh");
    bool is_even = is_named(name, "ccosh"), has_rules = false;
    bool is_left = (is_odd || is_even) && signbit(creal(z)), is_below = signbit(cimag(z));
    double x = is_left ? -creal(z) : creal(z), y = fabs(cimag(z));
    for (const rule *each = rules; each < rules + COUNT_OF(rules); each++) {
        if (!is_named(name, each->name)) continue;
        has_rules = true;
        if (!(each->xs & set_of(x)) || !(each->ys & set_of(y))) continue;
        *value = __builtin_complex(value_of(each->real, y, is_odd && is_left, creal(result)),
                                   value_of(each->imaginary, y, is_below != (is_even && is_left), cimag(result)));
        return true;
    }
    *value = __builtin_complex(NAN, NAN);
    return has_rules && !(isfinite(x) && isfinite(y));
}

static double complex times_i(double complex z) { return __builtin_complex(-cimag(z), creal(z)); }

// cos z = cosh iz, and sin z = -i sinh iz. The other three are like sin.
bool find_special_value(const char *name, double complex z, double complex result, wide *value) {
    static const char *const twins[][2] = {
        {"csin", "csinh"}, {"ctan", "ctanh"}, {"casin", "casinh"}, {"catan", "catanh"}};
    if (is_named(name, "ccos")) return find_in_rules("ccosh", times_i(z), result, value);
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        if (!is_named(name, twins[i][0])) continue;
        bool is_special = find_in_rules(twins[i][1], times_i(z), times_i(result), value);
        *value = __builtin_complex(cimagl(*value), -creall(*value));
        return is_special;
    }
    return find_in_rules(name, z, result, value);
}
