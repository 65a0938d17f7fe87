// Branches, calls, barriers, and what has no effect where every instruction finishes at once.
#include "../wave.h"

#include <string.h>

static bool take_all_modifiers(instruction *made) {
    for (unsigned i = 0; i < MOST_MODIFIERS; i++) made->modifiers[i].is_taken = true;
    return true;
}

static void do_nothing(wave *in, const instruction *what) { (void)in, (void)what; }

static void call(wave *in, const operand *link, uint64_t target) {
    write_scalar(in, link, in->pc);
    in->pc = target;
}

// Such as "gpr_idx(SRC0,DST)".
static bool bind_indexing(instruction *made) {
    static const char *const names[] = {"SRC0", "SRC1", "SRC2", "DST"};
    const char *list = take_modifier(made, "gpr_idx");
    for (unsigned i = 0; list && i < sizeof names / sizeof *names; i++)
        if (strstr(list, names[i])) made->operands[1].bits |= 1U << i;
    return true;
}

static void start_indexing(wave *in, const instruction *what) {
    in->indexed_operands = (unsigned)what->operands[1].bits;
    in->sgprs[M0] = (in->sgprs[M0] & ~0xf0ffU) | in->indexed_operands << 12 | (uint8_t)read_scalar(in, what->operands);
}

#define CONTROL(name, ...)                                                \
    static void execute_##name(wave *in, const instruction *what) {       \
        __attribute__((unused)) const operand *operands = what->operands; \
        __VA_ARGS__;                                                      \
    }                                                                     \
    OPCODE(name, .execute = execute_##name)
#define BRANCH(name, condition) CONTROL(name, in->pc += (condition) ? (uint64_t)(int16_t)operands[0].bits * 4 : 0)
#define IGNORED(name) OPCODE(name, .bind = take_all_modifiers, .execute = do_nothing)

// clang-format off
BRANCH(s_branch,         true)
BRANCH(s_cbranch_scc0,   !in->scc)
BRANCH(s_cbranch_scc1,   in->scc)
BRANCH(s_cbranch_vccz,   !read_pair(in, VCC))
BRANCH(s_cbranch_vccnz,  read_pair(in, VCC))
BRANCH(s_cbranch_execz,  !read_pair(in, EXEC))
BRANCH(s_cbranch_execnz, read_pair(in, EXEC))

CONTROL(s_getpc_b64,  write_scalar(in, &operands[0], in->pc))
CONTROL(s_setpc_b64,  in->pc = read_scalar(in, &operands[0]))
CONTROL(s_swappc_b64, call(in, &operands[0], read_scalar(in, &operands[1])))
CONTROL(s_barrier,    in->state = AT_BARRIER)
CONTROL(s_endpgm,     in->state = ENDED)
CONTROL(s_trap,       fault(in, OTHER_FAULT, "it traps"))

OPCODE(s_set_gpr_idx_on, .bind = bind_indexing, .execute = start_indexing)
CONTROL(s_set_gpr_idx_off, in->indexed_operands = 0)

IGNORED(s_nop)
IGNORED(v_nop)
IGNORED(s_sleep)
IGNORED(s_waitcnt)
IGNORED(buffer_inv)
IGNORED(buffer_wbl2)
