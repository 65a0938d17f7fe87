// Instructions that move values between lanes.
#include "../complaint.h"
#include "../values.h"
#include "../wave.h"

static void read_first_lane(wave *in, const instruction *what) {
    u64 exec = read_pair(in, EXEC);
    write_scalar(in, &what->operands[0], read_lane(in, &what->operands[1], exec ? (unsigned)__builtin_ctzll(exec) : 0));
}

static unsigned chosen_lane(const wave *in, const instruction *what) {
    return read_scalar(in, &what->operands[2]) % LANES;
}

static void read_one_lane(wave *in, const instruction *what) {
    write_scalar(in, &what->operands[0], read_lane(in, &what->operands[1], chosen_lane(in, what)));
}

static void write_one_lane(wave *in, const instruction *what) {
    operand value = as_source(what->operands[1], TYPE_u32);
    in->vgprs[what->operands[0].index][chosen_lane(in, what)] = (u32)read_scalar(in, &value);
}

static void swap(wave *in, const instruction *what) {
    u32 *first = in->vgprs[what->operands[0].index], *second = in->vgprs[what->operands[1].index];
    FOR_EACH_LANE (lane, read_pair(in, EXEC)) {
        u32 kept = first[lane];
        first[lane] = second[lane];
        second[lane] = kept;
    }
}

enum { PULLS, PUSHES };

static bool bind_permute(instruction *made) {
    made->offsets[0] = take_number(made, "offset", 0);
    return true;
}

// A lane that is off gives 0.
static void permute(wave *in, const instruction *what) {
    const u32 *addresses = in->vgprs[what->operands[1].index], *values = in->vgprs[what->operands[2].index];
    u64 exec = read_pair(in, EXEC);
    u32 moved[LANES] = {0};
    FOR_EACH_LANE (lane, exec) {
        unsigned other = (addresses[lane] + (u32)what->offsets[0]) / 4 % LANES;
        if (what->opcode->traits == PUSHES)
            moved[other] = values[lane];
        else if (exec >> other & 1)
            moved[lane] = values[other];
    }
    FOR_EACH_LANE (lane, exec) in->vgprs[what->operands[0].index][lane] = moved[lane];
}

// The text has many spellings for the pattern, so it is read from the offset's bits.
static bool bind_swizzle(instruction *made) {
    enum { IN_QUADS = 0x8000, OTHER_MODES = 0xc000 };
    unsigned pattern = made->first_word & UINT16_MAX;
    take_modifier(made, "offset");
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned in_quad = lane / 4 * 4 + (pattern >> 2 * (lane % 4) & 3);
        unsigned in_half = lane / 32 * 32 + (((lane & pattern) | pattern >> 5) ^ pattern >> 10) % 32;
        made->source_lanes[lane] = (int8_t)(pattern & IN_QUADS ? in_quad : in_half);
    }
    return pattern < OTHER_MODES || complain("'%s' has an unknown pattern of lanes", made->text);
}

static void swizzle(wave *in, const instruction *what) {
    u64 exec = read_pair(in, EXEC);
    u32 values[LANES] = {0};
    FOR_EACH_LANE (lane, exec) values[lane] = in->vgprs[what->operands[1].index][lane];
    FOR_EACH_LANE (lane, exec) in->vgprs[what->operands[0].index][lane] = values[what->source_lanes[lane]];
}

// clang-format off
OPCODE(v_readfirstlane_b32, .execute = read_first_lane)
OPCODE(v_readlane_b32,      .execute = read_one_lane)
OPCODE(v_writelane_b32,     .execute = write_one_lane)
OPCODE(v_swap_b32,          .execute = swap)
OPCODE(ds_swizzle_b32,      .bind = bind_swizzle, .execute = swizzle)
OPCODE(ds_bpermute_b32,     .bind = bind_permute, .execute = permute, .traits = PULLS)
OPCODE(ds_permute_b32,      .bind = bind_permute, .execute = permute, .traits = PUSHES)
