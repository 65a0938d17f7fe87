// Fused multiply-adds, quotients and roots whose rounding is hard, against the host's.
#include "fixture.h"

#include <float.h>
#include <math.h>

enum { COUNT = 1 << 15 };

// Few ones or few zeros, which make ties and long carries.
static uint64_t draw_digits(void) {
    uint64_t digits = random_below(4) ? 0 : random_bits();
    for (uint64_t runs = random_below(4); runs > 0; runs--) digits ^= UINT64_MAX >> random_below(64);
    return digits;
}

#define AS_DOUBLE(function) function
#define AS_FLOAT(function) function##f

#define DEFINE(type, F, limit)                                                                                      \
    typedef struct {                                                                                                \
        type a, b, c, fused, quotient, root;                                                                        \
    } row_##type;                                                                                                   \
    static type draw_##type(int exponent) {                                                                         \
        static const type special[] = {0, INFINITY, NAN, limit##_MAX, limit##_TRUE_MIN};                            \
        type size =                                                                                                 \
            F(ldexp)((type)((draw_digits() | 1ULL << 63) >> (64 - limit##_MANT_DIG)), exponent - limit##_MANT_DIG); \
        if (!random_below(50)) size = special[random_below(COUNT_OF(special))];                                     \
        return random_below(2) ? size : -size;                                                                      \
    }                                                                                                               \
    static row_##type draw_row_##type(void) {                                                                       \
        const int most = limit##_MAX_EXP, digits = limit##_MANT_DIG, ends[] = {0, most, -most, -most - digits};     \
        int product = ends[random_below(COUNT_OF(ends))] + draw_near(digits / 2);                                   \
        int first = product / 2 + draw_near((int)PICK(2, most / 2 + digits));                                       \
        row_##type row = {.a = draw_##type(first)};                                                                 \
        row.b = draw_##type(product - first);                                                                       \
        row.c = draw_##type(product + draw_near((int)PICK(2, 3UL * digits, 2UL * most)));                           \
        if (!random_below(4)) row.c = -row.a * row.b * (1 + (type)draw_near(2) * limit##_EPSILON);                  \
        return row;                                                                                                 \
    }                                                                                                               \
    static row_##type complete_##type(row_##type row) {                                                             \
        return (row_##type){row.a, row.b, row.c, F(fma)(row.a, row.b, row.c), row.c / row.a, F(sqrt)(row.c)};       \
    }                                                                                                               \
    HD_KERNEL static void complete_all_##type(row_##type *rows) {                                                   \
        rows[hd_global_id(0)] = complete_##type(rows[hd_global_id(0)]);                                             \
    }                                                                                                               \
    TEST(hard_roundings_of_##type) {                                                                                \
        row_##type *rows = allocate_zeros(HD_SHARED, COUNT * sizeof *rows);                                         \
        for (size_t i = 0; i < COUNT; i++) rows[i] = draw_row_##type();                                             \
        hd_launch(queue, hd_range(COUNT), complete_all_##type, rows);                                               \
        assert_ok(hd_wait(queue));                                                                                  \
        for (const row_##type *got = rows; got < rows + COUNT; got++) {                                             \
            row_##type right = complete_##type(*got);                                                               \
            if (!is_same(got->fused, right.fused))                                                                  \
                fail_msg("fma(%a, %a, %a) is %a, not %a", got->a, got->b, got->c, got->fused, right.fused);         \
            if (!is_same(got->quotient, right.quotient))                                                            \
                fail_msg("%a / %a is %a, not %a", got->c, got->a, got->quotient, right.quotient);                   \
            if (!is_same(got->root, right.root)) fail_msg("sqrt(%a) is %a, not %a", got->c, got->root, right.root); \
        }                                                                                                           \
    }

static int draw_near(int reach) { return (int)random_below(2 * (uint64_t)reach + 1) - reach; }
static bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

DEFINE(double, AS_DOUBLE, DBL)
DEFINE(float, AS_FLOAT, FLT)
