// Runs a vector instruction: reads the sources, computes all active lanes at once, and writes them.
#include "vector.h"

#include "kernel.h"
#include "wave.h"

#define EACH_LANE(span) for (size_t lane = (span).first; lane < (span).end; lane++)

typedef struct {
    size_t first, end;
} lane_span;

static void read_raw(const wave *in, const operand *from, lane_span span, u64 *restrict out) {
    const u32 *low = in->vgprs[from->index], *high = low + LANES;
    if (from->kind != VGPR) {
        u64 value = read_scalar(in, from);
        EACH_LANE (span) out[lane] = value;
    } else if (from->words == 1) {
        EACH_LANE (span) out[lane] = low[lane];
    } else {
        EACH_LANE (span) out[lane] = low[lane] | (u64)high[lane] << 32;
    }
}

// Gives the lanes that are to be written.
static u64 read_permuted(const wave *in, const instruction *what, u64 *out) {
    u64 exec = read_pair(in, EXEC), written = exec & what->written_lanes;
    for (unsigned lane = 0; lane < LANES; lane++) {
        int source = (int)what->source_lanes[lane];
        bool is_there = source >= 0 && exec >> source & 1;
        out[lane] = is_there ? read_lane(in, &what->passes->sources[0], (unsigned)source) : 0;
        if (!is_there && !what->reads_zero_beyond) written &= ~((u64)1 << lane);
    }
    return written;
}

static void apply_modifiers(const operand *from, value_type type, lane_span span, u64 *restrict values) {
    bit_field field = from->field;
    if (field.width) {
        EACH_LANE (span) values[lane] = unsigned_field(values[lane], field.shift, field.width);
        if (from->extends_sign)
            EACH_LANE (span) values[lane] = (u64)sign_extend(values[lane], field.width);
        if (from->is_half)
            EACH_LANE (span) values[lane] = from_f32((f32)as_f16(values[lane]));
    }
    if (!from->is_absolute && !from->is_negated) return;
    u64 sign = (u64)1 << (width_of(type) - 1), kept = from->is_absolute ? ~sign : UINT64_MAX;
    u64 flipped = from->is_negated ? sign : 0;
    EACH_LANE (span) values[lane] = (values[lane] & kept) ^ flipped;
}

static double unit_interval(double value) { return value > 0 ? MIN(value, 1) : 0; }

static u64 clamp(u64 bits, value_type type) {
    if (type == TYPE_f16) return from_f16(unit_interval(as_f16(bits)));
    if (type == TYPE_f32) return from_f32((f32)unit_interval(as_f32(bits)));
    if (type == TYPE_f64) return from_f64(unit_interval(as_f64(bits)));
    bool is_signed = type == TYPE_i16 || type == TYPE_i32;
    i64 most = (i64)low_bits(width_of(type) - is_signed), least = is_signed ? -most - 1 : 0;
    return (u64)MAX(least, MIN((i64)bits, most));
}

static void place_in_field(const wave *in, const instruction *what, const operand *to, lane_span span, u64 *values) {
    unsigned shift = to->field.shift, width = to->field.width;
    u64 mask = low_bits(width) << shift, kept = what->rest_of_destination == PRESERVES ? ~mask : 0;
    if (what->rest_of_destination == EXTENDS_SIGN)
        EACH_LANE (span) values[lane] = (u64)sign_extend(values[lane], width) << shift;
    else
        EACH_LANE (span) values[lane] = (values[lane] << shift & mask) | (in->vgprs[to->index][lane] & kept);
}

static void write_lanes(wave *in, const instruction *what, const operand *to, u64 mask, lane_span span, u64 *values) {
    value_type type = what->opcode->result_type;
    if (what->clamps)
        EACH_LANE (span) values[lane] = clamp(values[lane], type);
    if (width_of(type) == 16)
        EACH_LANE (span) values[lane] &= UINT16_MAX;
    if (to->field.width) place_in_field(in, what, to, span, values);
    bool is_dense = mask >> span.first == low_bits((unsigned)(span.end - span.first));
    for (unsigned word = 0; word < to->words; word++) {
        u32 *restrict row = in->vgprs[to->index + word];
        if (is_dense)
            EACH_LANE (span) row[lane] = (u32)(values[lane] >> 32 * word);
        else
            FOR_EACH_LANE (lane, mask) row[lane] = (u32)(values[lane] >> 32 * word);
    }
}

static void execute_as_bound(wave *in, const instruction *what) {
    static _Alignas(64) u64 sources[3][LANES], results[2][LANES];
    const opcode *of = what->opcode;
    u64 mask = read_pair(in, EXEC), flags = 0;
    const unsigned pass_count = what->is_packed ? 2 : 1;
    if (what->permutes) mask = read_permuted(in, what, sources[0]);
    if (mask) {
        lane_span span = {(size_t)__builtin_ctzll(mask), (size_t)(LANES - __builtin_clzll(mask))};
        for (unsigned p = 0; p < pass_count; p++) {
            for (unsigned s = 0; s < 3 && of->source_types[s] != TYPE_none; s++) {
                const operand *from = &what->passes[p].sources[s];
                if (s > 0 || !what->permutes) read_raw(in, from, span, sources[s]);
                apply_modifiers(from, of->source_types[s], span, sources[s]);
            }
            lane_values values = {sources[0],
                                  sources[1],
                                  sources[2],
                                  results[p],
                                  (unsigned)span.first,
                                  (unsigned)span.end,
                                  read_scalar(in, &what->flags_in)};
            of->compute(&values);
            flags = values.flags;
        }
        for (unsigned p = 0; p < pass_count && of->result_type != TYPE_none; p++)
            write_lanes(in, what, &what->passes[p].destination, mask, span, results[p]);
    }
    if (what->flags_out.kind == SGPR) write_scalar(in, &what->flags_out, flags & mask);
}

// Past the wavefront's registers the hardware reads v0, which LLVM may count on. It never counts on a lost write.
static void add_index(wave *in, operand *to, bool is_destination) {
    if (to->kind != VGPR) return;
    to->index += (uint8_t)in->sgprs[M0];
    if (to->index + to->words <= in->of->of->vgpr_count) return;
    if (is_destination) fault(in, OTHER_FAULT, "it writes past its registers");
    to->index = 0;
}

void execute_vector(wave *in, const instruction *what) {
    if (!in->indexed_operands) {
        execute_as_bound(in, what);
        return;
    }
    instruction moved = *what;
    for (operand_roles *roles = moved.passes; roles < moved.passes + 2; roles++)
        for (unsigned i = 0; i < 4; i++)
            if (in->indexed_operands >> i & 1) add_index(in, i < 3 ? &roles->sources[i] : &roles->destination, i == 3);
    execute_as_bound(in, &moved);
}
