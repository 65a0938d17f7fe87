// Checks that each way to ask for a function gives the bits of its plain call, and prints a hash of all results. The
// program's own operations each stand alone between the library's, so no flag but -ffast-math may change that hash.
#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef SINGLE_PRECISION
typedef float real;
#define F(name) name##f
#else
typedef double real;
#define F(name) name
#endif

typedef real pack __attribute__((vector_size(16)));

static real (*const table[])(real) = {F(sin), F(exp10)};

static real through(real (*function)(real), real x) { return function(x); }
static real sine(real x, real cosine) { return F(__builtin_sincos)(x, &x, &cosine), x; }
static real cosine(real x, real sine) { return F(__builtin_sincos)(x, &sine, &x), x; }
static real whole_part(real x) { return F(__builtin_modf)(x, &x), x; }
static int exponent(real x, int found) { return F(__builtin_frexp)(x, &found), found; }

// X(form, plain). `one` is a 1 that the compiler cannot see.
#define BUILTIN(X, name, ...) X(F(__builtin_##name)(__VA_ARGS__), F(name)(__VA_ARGS__))
#define UNARY(X, name) X(__builtin_elementwise_##name((pack){y, x})[1], F(name)(x))
#define BINARY(X, name) X(__builtin_elementwise_##name((pack){y, x}, (pack){x, y})[1], F(name)(x, y))
// clang-format off
#define FORMS(X)                                                                                           \
    UNARY(X, sin) UNARY(X, cos) UNARY(X, tan) UNARY(X, asin) UNARY(X, acos) UNARY(X, atan)                 \
    UNARY(X, sinh) UNARY(X, cosh) UNARY(X, tanh) UNARY(X, exp) UNARY(X, exp2) UNARY(X, exp10)              \
    UNARY(X, log) UNARY(X, log2) UNARY(X, log10) BINARY(X, pow) BINARY(X, atan2) BINARY(X, fmod)           \
    BUILTIN(X, log1p, x) BUILTIN(X, lround, y) BUILTIN(X, llrint, y) BUILTIN(X, fmod, y, x)                \
    X(F(__builtin_ldexp)(x, (int)y), x * F(exp2)(F(trunc)(y)))                                             \
    X(F(__builtin_powi)(x, -4 * (int)one), 1 / ((x * x) * (x * x)))                                        \
    X(sine(y, 0), F(sin)(y))                                                                               \
    X(cosine(y, 0), F(cos)(y))                                                                             \
    X(whole_part(y), F(trunc)(y))                                                                          \
    X(F(__builtin_modf)(y, &(real){0}), y - F(trunc)(y))                                                   \
    X(exponent(x, 0), F(ilogb)(x) + 1)                                                                     \
    X(F(__builtin_frexp)(x, &(int){0}), F(scalbn)(x, -1 - F(ilogb)(x)))                                    \
    X(__builtin_elementwise_exp((_Float16)x), (_Float16)expf((_Float16)x))                                 \
    X(table[(int)one](x), F(exp10)(x))                                                                     \
    X(through(F(sin), 0.75F), F(sin)(0.75F * one))                                                         \
    X(F(exp)((real)0.75), F(exp)(0.75F * one))                                                             \
    X(F(pow)(x, 2), F(pow)(x, 2 * one))                                                                    \
    X(F(pow)(10, y), F(pow)(10 * one, y))                                                                  \
    X(F(exp)(x * y) + x, F(exp)(kept(x * y)) + x)                                                          \
    X(F(log1p)(x * y), F(log1p)(kept(x * y)))                                                              \
    X(F(exp)(y) - x, kept(F(exp)(y)) - x)                                                                  \
    X(F(sinpi)(y) + F(cospi)(x) + F(rsqrt)(x), kept(F(sinpi)(y)) + kept(F(cospi)(x)) + kept(F(rsqrt)(x)))
// clang-format on

static real kept(volatile real x) { return x; }

#define TEXT(form, plain) #form,
#define EVALUATE(form, plain) *out++ = (real)(form), *out++ = (real)(plain);

static const char *const texts[] = {FORMS(TEXT)};
enum { ITEMS = 500, FORM_COUNT = sizeof texts / sizeof *texts };

HD_KERNEL static void evaluate(real one, real *out) {
    size_t i = hd_global_id(0);
    real x = (real)(i + 1) / (ITEMS + 1), y = kept(x * 7);
    out += i * 2 * FORM_COUNT;
    FORMS(EVALUATE)
}

int main(void) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    real *out = hd_alloc(queue, HD_HOST, sizeof(real[ITEMS][FORM_COUNT][2]));
    hd_launch(queue, hd_range(ITEMS), evaluate, 1, out);
    hd_check(hd_wait(queue));
    unsigned long hash = 0;
    for (size_t i = 0; i < (size_t)ITEMS * FORM_COUNT; i++, out += 2) {
        if (out[0] != out[1]) return printf("%s is %a, not %a\n", texts[i % FORM_COUNT], out[0], out[1]), 1;
        unsigned long bits = 0;
        memcpy(&bits, out, sizeof *out);
        hash = hash * 31 + bits;
    }
    printf("%lx\n", hash);
}
