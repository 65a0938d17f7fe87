// Loads and stores.
#include "../access.h"

enum {
    WHOLE = 0,
    SIGNED = FIRST_FREE_TRAIT,
    LOW_HALF = FIRST_FREE_TRAIT << 1,
    HIGH_HALF = FIRST_FREE_TRAIT << 2,
    PAIR = FIRST_FREE_TRAIT << 3,  // two accesses, whose offsets count elements
    BY_64 = FIRST_FREE_TRAIT << 4, // or 64 elements
};

static unsigned access_count(const instruction *what) { return what->opcode->traits & PAIR ? 2 : 1; }

static bool bind_transfer(instruction *made, bool is_load) {
    if (!bind_access(made, is_load, is_load ? 0 : access_count(made))) return false;
    if (!(made->opcode->traits & PAIR)) return true;
    i64 step = (i64)made->opcode->bytes * (made->opcode->traits & BY_64 ? 64 : 1);
    made->offsets[0] = take_number(made, "offset0", 0) * step;
    made->offsets[1] = take_number(made, "offset1", 0) * step;
    return true;
}

static bool bind_load(instruction *made) { return bind_transfer(made, true); }
static bool bind_store(instruction *made) { return bind_transfer(made, false); }

// With SRAM ECC, which gfx942 has, a load into one half of a register clears the other.
static u32 load_narrow(const opcode *of, const char *from) {
    u32 value = (uint8_t)from[0] | (of->bytes == 2 ? (u32)(uint8_t)from[1] << 8 : 0);
    if (of->traits & SIGNED) value = (u32)sign_extend(value, 8 * of->bytes);
    if (of->traits & LOW_HALF) return value & UINT16_MAX;
    return of->traits & HIGH_HALF ? value << 16 : value;
}

static void load(wave *in, const instruction *what) {
    const opcode *of = what->opcode;
    FOR_EACH_LANE (lane, read_pair(in, EXEC)) {
        u64 address = address_in_lane(in, what, lane);
        unsigned to = what->passes->destination.index;
        for (unsigned i = 0; i < access_count(what); i++) {
            const char *from = resolve_address(in, space_of(what), lane, address + what->offsets[i], of->bytes, false);
            if (of->bytes < 4) in->vgprs[to][lane] = load_narrow(of, from);
            for (size_t word = 0; word < of->bytes / 4; word++) memcpy(&in->vgprs[to++][lane], from + 4 * word, 4);
        }
    }
}

static void store(wave *in, const instruction *what) {
    const opcode *of = what->opcode;
    FOR_EACH_LANE (lane, read_pair(in, EXEC)) {
        u64 address = address_in_lane(in, what, lane);
        for (unsigned i = 0; i < access_count(what); i++) {
            char *to = resolve_address(in, space_of(what), lane, address + what->offsets[i], of->bytes, true);
            unsigned from = what->passes->sources[i].index;
            u32 narrow = in->vgprs[from][lane] >> (of->traits & HIGH_HALF ? 16 : 0);
            if (of->bytes < 4) to[0] = (char)narrow;
            if (of->bytes == 2) to[1] = (char)(narrow >> 8);
            for (size_t word = 0; word < of->bytes / 4; word++) memcpy(to + 4 * word, &in->vgprs[from++][lane], 4);
        }
    }
}

static bool bind_scalar_load(instruction *made) {
    made->offsets[0] = take_number(made, "offset", 0);
    take_modifier(made, "glc");
    return true;
}

// The hardware drops the lowest two bits of the address.
static void load_scalars(wave *in, const instruction *what) {
    u64 address = read_scalar(in, &what->operands[1]) + read_scalar(in, &what->operands[2]) + what->offsets[0];
    const char *from = resolve_address(in, GLOBAL, 0, address & ~(u64)3, what->opcode->bytes, false);
    for (size_t word = 0; word < what->opcode->bytes / 4; word++)
        memcpy(&in->sgprs[what->operands[0].index + word], from + 4 * word, 4);
}

#define TRANSFER(name, verb, size, its_traits) \
    OPCODE(name, .bind = bind_##verb, .execute = verb, .bytes = (size), .traits = (its_traits))
#define IN_ALL_SPACES(verb, suffix, local_name, size, traits)           \
    TRANSFER(global_##verb##_##suffix, verb, size, GLOBAL | (traits))   \
    TRANSFER(flat_##verb##_##suffix, verb, size, FLAT | (traits))       \
    TRANSFER(scratch_##verb##_##suffix, verb, size, SCRATCH | (traits)) \
    TRANSFER(local_name, verb, size, LOCAL | (traits))
#define SCALAR_LOAD(name, size) OPCODE(name, .bind = bind_scalar_load, .execute = load_scalars, .bytes = (size))

// clang-format off
IN_ALL_SPACES(load, ubyte,        ds_read_u8,         1, WHOLE)
IN_ALL_SPACES(load, sbyte,        ds_read_i8,         1, SIGNED)
IN_ALL_SPACES(load, ushort,       ds_read_u16,        2, WHOLE)
IN_ALL_SPACES(load, sshort,       ds_read_i16,        2, SIGNED)
IN_ALL_SPACES(load, dword,        ds_read_b32,        4, WHOLE)
IN_ALL_SPACES(load, dwordx2,      ds_read_b64,        8, WHOLE)
IN_ALL_SPACES(load, dwordx3,      ds_read_b96,        12, WHOLE)
IN_ALL_SPACES(load, dwordx4,      ds_read_b128,       16, WHOLE)
IN_ALL_SPACES(load, ubyte_d16,    ds_read_u8_d16,     1, LOW_HALF)
IN_ALL_SPACES(load, sbyte_d16,    ds_read_i8_d16,     1, LOW_HALF | SIGNED)
IN_ALL_SPACES(load, short_d16,    ds_read_u16_d16,    2, LOW_HALF)
IN_ALL_SPACES(load, ubyte_d16_hi, ds_read_u8_d16_hi,  1, HIGH_HALF)
IN_ALL_SPACES(load, sbyte_d16_hi, ds_read_i8_d16_hi,  1, HIGH_HALF | SIGNED)
IN_ALL_SPACES(load, short_d16_hi, ds_read_u16_d16_hi, 2, HIGH_HALF)

IN_ALL_SPACES(store, byte,         ds_write_b8,         1, WHOLE)
IN_ALL_SPACES(store, short,        ds_write_b16,        2, WHOLE)
IN_ALL_SPACES(store, dword,        ds_write_b32,        4, WHOLE)
IN_ALL_SPACES(store, dwordx2,      ds_write_b64,        8, WHOLE)
IN_ALL_SPACES(store, dwordx3,      ds_write_b96,        12, WHOLE)
IN_ALL_SPACES(store, dwordx4,      ds_write_b128,       16, WHOLE)
IN_ALL_SPACES(store, byte_d16_hi,  ds_write_b8_d16_hi,  1, HIGH_HALF)
IN_ALL_SPACES(store, short_d16_hi, ds_write_b16_d16_hi, 2, HIGH_HALF)

TRANSFER(ds_read2_b32,      load,  4, LOCAL | PAIR)
TRANSFER(ds_read2_b64,      load,  8, LOCAL | PAIR)
TRANSFER(ds_read2st64_b32,  load,  4, LOCAL | PAIR | BY_64)
TRANSFER(ds_read2st64_b64,  load,  8, LOCAL | PAIR | BY_64)
TRANSFER(ds_write2_b32,     store, 4, LOCAL | PAIR)
TRANSFER(ds_write2_b64,     store, 8, LOCAL | PAIR)
TRANSFER(ds_write2st64_b32, store, 4, LOCAL | PAIR | BY_64)
TRANSFER(ds_write2st64_b64, store, 8, LOCAL | PAIR | BY_64)

SCALAR_LOAD(s_load_dword,    4)
SCALAR_LOAD(s_load_dwordx2,  8)
SCALAR_LOAD(s_load_dwordx4,  16)
SCALAR_LOAD(s_load_dwordx8,  32)
SCALAR_LOAD(s_load_dwordx16, 64)
