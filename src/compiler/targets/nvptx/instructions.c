#include "compiler/targets/nvptx/instructions.h"

#include "compiler/passes/target_code.h"

#include <string.h>

// An instruction needs the most that any of its rows asks. A row applies if the name is among `names`, and the
// instruction has one of `first` and one of `second` among its modifiers. Lists are as is_one_of reads them.
static const struct {
    const char *names, *first, *second;
    unsigned level, version;
    bool is_specific;
} rows[] = {
    {"add sub mul fma neg abs set setp", "f16 f16x2", "*", 53, 60, false},
    {"atom red", "f64", "add", 60, 60, false},
    {"atom red", "cta gpu sys", "*", 60, 60, false},
    {"atom red", "f16x2", "*", 60, 62, false},
    {"dp4a dp2a", "*", "*", 61, 60, false},
    {"activemask", "*", "*", 0, 62, false},
    {"abs", "f16 f16x2", "*", 53, 65, false},
    {"match fence wmma", "*", "*", 70, 60, false},
    {"ld st atom red", "relaxed acquire release acq_rel", "*", 70, 60, false},
    {"wmma", "m8n32k16 m32n8k16", "*", 70, 61, false},
    {"wmma", "aligned", "*", 70, 63, false},
    {"nanosleep", "*", "*", 70, 63, false},
    {"atom red", "f16 b16", "*", 70, 63, false},
    {"mma", "*", "*", 70, 64, false},
    {"ld st", "L1::*", "*", 70, 74, false},
    {"fence membar", "alias", "*", 70, 75, false},
    {"bmsk szext", "*", "*", 70, 76, false},
    {"lop3", "or and", "*", 70, 82, false},
    {"ld st", "mmio", "*", 70, 82, false},
    {"ld st mov", "b128", "*", 70, 83, false},
    {"wmma", "s8 u8", "*", 72, 63, false},
    {"cvt", "pack", "*", 72, 65, false},
    {"wmma", "s4 u4 b1", "*", 75, 63, false},
    {"ldmatrix", "*", "*", 75, 65, false},
    {"mma", "m16n8k8 m8n8k16 m8n8k32", "*", 75, 65, false},
    {"mma", "m8n8k128", "*", 75, 70, false},
    {"tanh", "*", "*", 75, 70, false},
    {"ex2", "f16 f16x2", "*", 75, 70, false},
    {"ld cp", "L2::64B L2::128B", "*", 75, 74, false},
    {"movmatrix", "*", "*", 75, 78, false},
    {"redux mbarrier cp", "*", "*", 80, 70, false},
    {"*", "bf16 bf16x2 tf32 relu NaN", "*", 80, 70, false},
    {"min max cvt", "f16x2", "*", 80, 70, false},
    {"min max", "f16", "*", 80, 70, false},
    {"mma wmma", "f64 m16n8k16 m16n8k32 m16n8k64 m16n8k128 m16n8k256", "*", 80, 70, false},
    {"mma wmma mbarrier", "sp and parity", "*", 80, 71, false},
    {"createpolicy applypriority discard", "*", "*", 80, 74, false},
    {"*", "L2::cache_hint L2::256B L2::evict*", "*", 80, 74, false},
    {"mma", "sp::ordered_metadata", "*", 80, 85, false},
    {"*", "shared::cta", "*", 0, 78, false},
    {"min max", "xorsign", "*", 86, 72, false},
    {"cvt", "e4m3x2 e5m2x2", "*", 89, 78, false},
    {"mma", "e4m3 e5m2", "*", 89, 84, false},
    {"mapa getctarank griddepcontrol stmatrix", "*", "*", 90, 78, false},
    {"*", "cluster shared::cluster try_wait", "*", 90, 78, false},
    {"add sub mul set setp ex2 tanh atom red", "bf16 bf16x2", "*", 90, 78, false},
    {"mma", "f64", "m16n8k*", 90, 78, false},
    {"elect", "*", "*", 90, 80, false},
    {"*", "bulk expect_tx complete_tx mbarrier_init s16x2 u16x2", "*", 90, 80, false},
    {"fence", "async", "*", 90, 80, false},
    {"mbarrier barrier", "acquire release relaxed", "*", 0, 80, false},
    {"wgmma setmaxnreg", "*", "*", 90, 80, true},
    {"multimem", "*", "*", 90, 81, false},
    {"st red", "async", "*", 90, 81, false},
    {"atom red", "v2 v4 v8", "*", 90, 81, false},
    {"cvt", "satfinite", "f16 f16x2 bf16 bf16x2 tf32", 80, 81, false},
    {"atom", "b128", "*", 90, 83, false},
    {"fence", "tensormap::generic", "*", 90, 83, false},
    {"tensormap", "*", "*", 90, 83, false},
    {"fence", "acquire release", "sync_restrict*", 90, 86, false},
    {"mbarrier", "relaxed", "arrive* test_wait try_wait", 90, 86, false},
    {"cp", "cp_mask", "*", 100, 86, false},
    {"tensormap", "swizzle_atomicity", "*", 100, 86, true},
    {"clusterlaunchcontrol", "*", "*", 100, 86, false},
    {"*", "f32x2", "*", 100, 86, false},
    {"st", "bulk", "*", 100, 86, false},
    {"tcgen05", "*", "*", 100, 86, true},
    {"cvt", "e2m1x2 e2m3x2 e3m2x2 ue8m0x2", "*", 100, 86, true},
    {"redux", "f32", "*", 100, 86, true},
    {"ld st", "v8", "*", 100, 88, false},
};

static const struct {
    const char *start;
    unsigned level, version;
} registers[] = {{"%cluster", 90, 78},       {"%ncluster", 90, 78},  {"%is_explicit_cluster", 90, 78},
                 {"%reserved_smem", 80, 76}, {"%aggr_smem", 90, 81}, {"%current_graph_exec", 0, 80}};

static void require(ptx_needs *needs, ptx_needs more) {
    if (more.version > needs->version) needs->version = more.version;
    if (more.level > needs->level || (more.is_specific && more.level == needs->level))
        *needs = (ptx_needs){more.level, needs->version, more.is_specific, more.cause};
}

static bool has_modifier(const char *mnemonic, const char *wanted) {
    for (const char *dot = strchr(mnemonic, '.'); dot; dot = strchr(dot + 1, '.'))
        if (is_one_of(copy_text(dot + 1, strcspn(dot + 1, ".")), wanted)) return true;
    return false;
}

ptx_needs needs_of_ptx(const char *text) {
    ptx_needs needs = {0};
    strings mnemonics = mnemonics_in(text);
    FOR_EACH (each, mnemonics) {
        const char *name = copy_text(*each, strcspn(*each, "."));
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            if (is_one_of(name, rows[i].names) && has_modifier(*each, rows[i].first) &&
                has_modifier(*each, rows[i].second))
                require(&needs, (ptx_needs){rows[i].level, rows[i].version, rows[i].is_specific, *each});
    }
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        const char *at = strstr(text, registers[i].start);
        if (at)
            require(&needs,
                    (ptx_needs){registers[i].level, registers[i].version, false, copy_text(at, strcspn(at, ".,; "))});
    }
    return needs;
}
