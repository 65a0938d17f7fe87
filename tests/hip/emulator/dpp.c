// DPP: which lane each lane takes its first source from, and which lanes are written.
#include "complaint.h"
#include "vector.h"

#include <stdlib.h>

enum { ROW = 16, BANK = 4, NO_LANE = -1 };

static int in_row(int lane, int place) { return place >= 0 && place < ROW ? lane / ROW * ROW + place : NO_LANE; }

// X(modifier, source of `lane`). `text` follows the colon, and `n` is its number.
// clang-format off
#define PATTERNS(X)                                                          \
    X(quad_perm,       lane / 4 * 4 + text[1 + 2 * (lane % 4)] - '0')        \
    X(row_shl,         in_row(lane, lane % ROW + n))                         \
    X(row_shr,         in_row(lane, lane % ROW - n))                         \
    X(row_ror,         in_row(lane, (lane + ROW - n) % ROW))                 \
    X(row_mirror,      lane ^ 15)                                            \
    X(row_half_mirror, lane ^ 7)                                             \
    X(row_newbcast,    in_row(lane, n))                                      \
    X(row_bcast,       lane > n ? (n == 15 ? lane / ROW * ROW - 1 : 31) : NO_LANE) \
    X(wave_shl,        lane < LANES - 1 ? lane + 1 : NO_LANE)                \
    X(wave_shr,        lane - 1)                                             \
    X(wave_rol,        (lane + 1) % LANES)                                   \
    X(wave_ror,        (lane + LANES - 1) % LANES)
// clang-format on

#define DEFINE(name, source)                                                                             \
    static int name(int lane, __attribute__((unused)) int n, __attribute__((unused)) const char *text) { \
        return source;                                                                                   \
    }
PATTERNS(DEFINE)

#define LIST(name, source) {#name, name},
static const struct {
    const char *name;
    int (*source_of)(int lane, int n, const char *text);
} patterns[] = {PATTERNS(LIST)};

bool bind_lane_permutation(instruction *made) {
    i64 rows = take_number(made, "row_mask", 15), banks = take_number(made, "bank_mask", 15);
    made->reads_zero_beyond = take_modifier(made, "bound_ctrl");
    made->written_lanes = 0;
    for (int lane = 0; lane < LANES; lane++)
        made->written_lanes |= (u64)(rows >> lane / ROW & banks >> lane % ROW / BANK & 1) << lane;

    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        const char *text = take_modifier(made, patterns[i].name);
        if (!text) continue;
        for (int lane = 0; lane < LANES; lane++)
            made->source_lanes[lane] = (int8_t)patterns[i].source_of(lane, (int)strtol(text, NULL, 0), text);
        return made->permutes = true;
    }
    return complain("'%s' has an unknown pattern of lanes", made->text);
}
