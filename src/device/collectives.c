// Collectives. A group's values are combined in runs of 32, by one fixed tree, and the runs' results from first to
// last. So a float sum has the same bits with sub-groups, which shuffle, and without, where one item takes each run.
#include "image/abi.h"

#include <heddle/group.h>
#include <limits.h>

uint32_t hd_shuffle_(uint32_t value, unsigned lane);
float fminf(float, float), fmaxf(float, float);
double fmin(double, double), fmax(double, double);

enum { RUN = 32, MOST_RUNS = HD_MAX_GROUP_ITEMS / RUN };

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

INLINE unsigned item_index(void) {
    return (unsigned)(hd_local_id(0) + hd_local_size(0) * (hd_local_id(1) + hd_local_size(1) * hd_local_id(2)));
}
INLINE unsigned item_count(void) { return (unsigned)(hd_local_size(0) * hd_local_size(1) * hd_local_size(2)); }
INLINE unsigned run_count(void) { return (item_count() + RUN - 1) / RUN; }
INLINE bool can_shuffle(void) { return hd_subgroup_size() >= RUN; }

unsigned hd_subgroup_id(void) { return item_index() / hd_subgroup_size(); }
unsigned hd_subgroup_lane(void) { return item_index() % hd_subgroup_size(); }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define DEFINE_MOVES(type, suffix)                                                \
    type hd_subgroup_shuffle##suffix(type value, size_t lane) {                   \
        union {                                                                   \
            type whole;                                                           \
            uint32_t words[sizeof(type) / 4];                                     \
        } moved = {value};                                                        \
        UNROLLED for (unsigned i = 0; i < sizeof(type) / 4; i++) moved.words[i] = \
            hd_shuffle_(moved.words[i], (unsigned)lane % hd_subgroup_size());     \
        return moved.whole;                                                       \
    }                                                                             \
    type hd_group_broadcast##suffix(type value, size_t from) {                    \
        HD_LOCAL type chosen;                                                     \
        if (item_index() == (unsigned)from) chosen = value;                       \
        hd_barrier();                                                             \
        value = chosen;                                                           \
        hd_barrier();                                                             \
        return value;                                                             \
    }                                                                             \
    /* With no shuffles, the values lie here, and the last run is filled up. */   \
    HD_LOCAL type values##suffix[MOST_RUNS][RUN], totals##suffix[MOST_RUNS];      \
    INLINE void gather##suffix(type value, type identity) {                       \
        type *all = (type *)values##suffix;                                       \
        all[item_index()] = value;                                                \
        for (unsigned i = item_count(); i % RUN; i++) all[i] = identity;          \
        hd_barrier();                                                             \
    }

// The first of each `width` lanes gets their result.
#define DEFINE_TREE(type, suffix, name, combine)                                        \
    INLINE type tree_##name##suffix(type value, unsigned width) {                       \
        UNROLLED for (unsigned step = RUN; step; step /= 2) {                           \
            if (step >= width) continue;                                                \
            type other = hd_subgroup_shuffle##suffix(value, hd_subgroup_lane() ^ step); \
            if (item_index() + step < item_count()) value = combine(value, other);      \
        }                                                                               \
        return value;                                                                   \
    }

#define DEFINE_REDUCTION(type, suffix, name, combine, identity)                                                      \
    DEFINE_TREE(type, suffix, name, combine)                                                                         \
    type hd_group_##name##suffix(type value) {                                                                       \
        unsigned index = item_index();                                                                               \
        if (can_shuffle()) {                                                                                         \
            value = tree_##name##suffix(value, RUN);                                                                 \
            if (index % RUN == 0) totals##suffix[index / RUN] = value;                                               \
        } else {                                                                                                     \
            gather##suffix(value, identity);                                                                         \
            if (index < run_count()) {                                                                               \
                typedef type run __attribute__((ext_vector_type(RUN), aligned(sizeof(type))));                       \
                run part = *(run *)values##suffix[index];                                                            \
                UNROLLED for (unsigned step = RUN / 2; step; step /= 2) UNROLLED for (unsigned i = 0; i < step; i++) \
                    part[i] = combine(part[i], part[i + step]);                                                      \
                totals##suffix[index] = part[0];                                                                     \
            }                                                                                                        \
        }                                                                                                            \
        hd_barrier();                                                                                                \
        value = totals##suffix[0];                                                                                   \
        for (unsigned i = 1; i < run_count(); i++) value = combine(value, totals##suffix[i]);                        \
        hd_barrier();                                                                                                \
        return value;                                                                                                \
    }

// Within a run, each step adds the value from twice as far back as the last.
#define DEFINE_SCAN(type, suffix, add, identity)                                                                    \
    INLINE type before_in_run##suffix(type value) {                                                                 \
        unsigned index = item_index(), lane = hd_subgroup_lane();                                                   \
        UNROLLED for (unsigned step = 1; step < RUN; step *= 2) {                                                   \
            type other = hd_subgroup_shuffle##suffix(value, lane - step);                                           \
            if (index % RUN >= step) value = add(other, value);                                                     \
        }                                                                                                           \
        if (index % RUN == RUN - 1) totals##suffix[index / RUN] = value;                                            \
        value = hd_subgroup_shuffle##suffix(value, lane - 1);                                                       \
        return index % RUN ? value : 0;                                                                             \
    }                                                                                                               \
    INLINE void scan_run##suffix(unsigned which) {                                                                  \
        type part[RUN];                                                                                             \
        UNROLLED for (unsigned i = 0; i < RUN; i++) part[i] = values##suffix[which][i];                             \
        UNROLLED for (unsigned step = 1; step < RUN; step *= 2) UNROLLED for (unsigned i = RUN - 1; i >= step; i--) \
            part[i] = add(part[i - step], part[i]);                                                                 \
        UNROLLED for (unsigned i = 0; i < RUN; i++) values##suffix[which][i] = i ? part[i - 1] : 0;                 \
        totals##suffix[which] = part[RUN - 1];                                                                      \
    }                                                                                                               \
    INLINE type before_run##suffix(unsigned which) {                                                                \
        type sum = 0;                                                                                               \
        for (unsigned i = 0; i + 1 < run_count(); i++) {                                                            \
            type total = totals##suffix[i];                                                                         \
            sum = i < which ? add(sum, total) : sum;                                                                \
        }                                                                                                           \
        return sum;                                                                                                 \
    }                                                                                                               \
    type hd_group_exclusive_sum##suffix(type value) {                                                               \
        unsigned index = item_index();                                                                              \
        if (can_shuffle()) {                                                                                        \
            value = before_in_run##suffix(value);                                                                   \
            hd_barrier();                                                                                           \
            value = add(before_run##suffix(index / RUN), value);                                                    \
        } else {                                                                                                    \
            gather##suffix(value, identity);                                                                        \
            if (index < run_count()) scan_run##suffix(index);                                                       \
            hd_barrier();                                                                                           \
            if (index < run_count()) {                                                                              \
                type before = before_run##suffix(index), *run = values##suffix[index];                              \
                UNROLLED for (unsigned i = 0; i < RUN; i++) run[i] = add(before, run[i]);                           \
            }                                                                                                       \
            hd_barrier();                                                                                           \
            value = ((type *)values##suffix)[index];                                                                \
        }                                                                                                           \
        hd_barrier();                                                                                               \
        return value;                                                                                               \
    }

#define DEFINE(type, suffix, add, zero, lesser, greatest, greater, least)                   \
    DEFINE_MOVES(type, suffix)                                                              \
    DEFINE_REDUCTION(type, suffix, sum, add, zero)                                          \
    DEFINE_REDUCTION(type, suffix, min, lesser, greatest)                                   \
    DEFINE_REDUCTION(type, suffix, max, greater, least)                                     \
    DEFINE_SCAN(type, suffix, add, zero)                                                    \
    type hd_subgroup_sum##suffix(type value) {                                              \
        return hd_subgroup_shuffle##suffix(tree_sum##suffix(value, hd_subgroup_size()), 0); \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define WRAPPING(a, b) ((__typeof__(a))((unsigned long long)(a) + (unsigned long long)(b)))
#define PLUS(a, b) ((a) + (b))
#define LESSER(a, b) ((b) < (a) ? (b) : (a))
#define GREATER(a, b) ((b) > (a) ? (b) : (a))

DEFINE(int, _i_, WRAPPING, 0, LESSER, INT_MAX, GREATER, INT_MIN)
DEFINE(unsigned, _u_, WRAPPING, 0, LESSER, UINT_MAX, GREATER, 0)
DEFINE(long, _l_, WRAPPING, 0, LESSER, LONG_MAX, GREATER, LONG_MIN)
DEFINE(unsigned long, _ul_, WRAPPING, 0, LESSER, ULONG_MAX, GREATER, 0)
DEFINE(long long, _ll_, WRAPPING, 0, LESSER, LLONG_MAX, GREATER, LLONG_MIN)
DEFINE(unsigned long long, _ull_, WRAPPING, 0, LESSER, ULLONG_MAX, GREATER, 0)
DEFINE(float, _f_, PLUS, -0.0F, fminf, __builtin_nanf(""), fmaxf, __builtin_nanf(""))
DEFINE(double, _d_, PLUS, -0.0, fmin, __builtin_nan(""), fmax, __builtin_nan(""))
