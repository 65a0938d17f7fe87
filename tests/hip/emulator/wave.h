// The state of a running wavefront, and what instructions do with it.
#pragma once

#include "instruction.h"

#include <setjmp.h>

// Where a flat address means local or scratch memory. No host address lies there.
#define LOCAL_APERTURE ((uint64_t)1 << 56)
#define SCRATCH_APERTURE ((uint64_t)2 << 56)

struct dispatch {
    const kernel *of;
    dispatch_shape shape;
    region recent; // of global memory
    outcome result;
    jmp_buf on_fault;
    _Alignas(16) uint16_t packet[32];
    _Alignas(16) char arguments[];
};

typedef enum { RUNNING, AT_BARRIER, ENDED } wave_state;

struct wave {
    _Alignas(64) uint32_t vgprs[2 * FIRST_AGPR][LANES];
    uint32_t sgprs[SGPR_SLOTS];
    bool scc;
    unsigned indexed_operands; // whose registers M0 is added to: a bit for each source, then one for the destination
    uint64_t pc;               // of the next instruction
    wave_state state;
    const instruction *current;
    dispatch *of;
    region local, scratch; // the latter is lane 0's, and the others' follow
};

__attribute__((noreturn, format(printf, 3, 4))) void fault(wave *in, outcome kind, const char *format, ...);

static inline uint64_t read_pair(const wave *in, unsigned index) {
    return in->sgprs[index] | (uint64_t)in->sgprs[index + 1] << 32;
}

static inline void write_pair(wave *in, unsigned index, uint64_t value) {
    in->sgprs[index] = (uint32_t)value;
    in->sgprs[index + 1] = (uint32_t)(value >> 32);
}

static inline uint64_t read_scalar(const wave *in, const operand *from) {
    if (from->kind == SCC) return in->scc;
    if (from->kind != SGPR) return from->bits;
    return from->words == 1 ? in->sgprs[from->index] : read_pair(in, from->index);
}

static inline void write_scalar(wave *in, const operand *to, uint64_t value) {
    if (to->words == 1)
        in->sgprs[to->index] = (uint32_t)value;
    else
        write_pair(in, to->index, value);
}

static inline uint64_t read_lane(const wave *in, const operand *from, unsigned lane) {
    if (from->kind != VGPR) return read_scalar(in, from);
    return in->vgprs[from->index][lane] | (from->words == 1 ? 0 : (uint64_t)in->vgprs[from->index + 1][lane] << 32);
}

#define FOR_EACH_LANE(lane, mask) \
    for (uint64_t rest_ = (mask), lane; rest_ && (lane = (unsigned)__builtin_ctzll(rest_), true); rest_ &= rest_ - 1)

typedef enum { GLOBAL, FLAT, SCRATCH, LOCAL } address_space;

// Faults unless those bytes are the lane's to read, or to write.
char *resolve_address(wave *in, address_space space, unsigned lane, uint64_t address, unsigned bytes, bool writes);
