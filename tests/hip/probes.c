// Kernels for the emulator's own tests. Plain clang builds them, so that they can use what Heddle does not yet.
#ifdef __AMDGPU__
#include "probes.h"

#define KERNEL __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(1, 256), visibility("protected"))) void
#define LOCAL static __attribute__((address_space(3), loader_uninitialized))
#define GLOBAL __attribute__((address_space(1)))

static unsigned thread(void) { return __builtin_amdgcn_workitem_id_x(); }
static unsigned item(void) { return __builtin_amdgcn_workgroup_id_x() * PROBE_THREADS + thread(); }

static void meet(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL arithmetic(const uint64_t *in, uint64_t *out) {
    mix(in[2 * item()], in[2 * item() + 1], out + PROBE_RESULTS * item());
}

// Every lane does the same, so much of it runs on the scalar unit.
KERNEL uniform_arithmetic(const uint64_t *in, uint64_t *out) {
    unsigned group = __builtin_amdgcn_workgroup_id_x();
    mix(in[2 * group], in[2 * group + 1], out + PROBE_RESULTS * group);
}

KERNEL prefix_sums(const uint64_t *in, uint64_t *out) {
    LOCAL uint64_t sums[PROBE_THREADS];
    sums[thread()] = in[item()];
    for (unsigned step = 1; step < PROBE_THREADS; step *= 2) {
        meet();
        uint64_t earlier = thread() >= step ? sums[thread() - step] : 0;
        meet();
        sums[thread()] += earlier;
    }
    out[item()] = sums[thread()];
}

KERNEL reverse_without_barrier(const uint64_t *in, uint64_t *out) {
    LOCAL volatile uint64_t values[PROBE_THREADS];
    values[thread()] = in[item()];
    out[item()] = values[PROBE_THREADS - 1 - thread()];
}

KERNEL across_lanes(const uint64_t *in, uint64_t *out) {
    int value = (int)in[item()];
    out += 6 * item();
    out[0] = (uint32_t)__builtin_amdgcn_ds_bpermute((int)(4 * (thread() ^ 5)), value);
    out[1] = __builtin_amdgcn_ballot_w64(value & 1);
    out[2] = (uint32_t)__builtin_amdgcn_readlane(value, 3);
    out[3] = __builtin_amdgcn_wave_reduce_add_u32((uint32_t)value, 1);
    out[4] = (uint32_t)__builtin_amdgcn_ds_swizzle(value, 0x081f); // lanes two apart swap
    out[5] = (uint32_t)__builtin_amdgcn_ds_swizzle(value, 0x801b); // each four are reversed
}

// With a value for each lane, LLVM first combines a wavefront's values by DPP, since the build asks for that.
#define ADD_TO(total, value)                                                           \
    __atomic_fetch_add(&(total).count, (uint32_t)(value), __ATOMIC_RELAXED);           \
    __atomic_fetch_xor(&(total).bits, (uint32_t)(value), __ATOMIC_RELAXED);            \
    __atomic_fetch_min(&(total).least, (int32_t)(value), __ATOMIC_RELAXED);            \
    __atomic_fetch_add(&(total).sum, value, __ATOMIC_RELAXED);                         \
    __atomic_fetch_max(&(total).greatest, value, __ATOMIC_RELAXED);                    \
    __atomic_fetch_add(&(total).float_sum, (float)((value) % 64), __ATOMIC_RELAXED);   \
    __atomic_fetch_add(&(total).double_sum, (double)((value) % 64), __ATOMIC_RELAXED); \
    for (uint32_t old = 0; !__atomic_compare_exchange_n(&(total).swapped, &old, old + 3, 0, 0, 0);)

KERNEL global_atomics(const uint64_t *in, GLOBAL tally *out) { ADD_TO(*out, in[item()]); }

KERNEL local_atomics(const uint64_t *in, tally *out) {
    LOCAL tally total;
    if (thread() == 0) total = (tally){0};
    meet();
    ADD_TO(total, in[item()]);
    meet();
    if (thread() == 0) *out = total;
}

// One pointer that leads to each kind of memory in turn.
KERNEL flat_addresses(const uint64_t *in, uint64_t *out) {
    LOCAL uint64_t shared[PROBE_THREADS];
    uint64_t own = 0, *places[] = {&own, (uint64_t *)&shared[thread()], &out[item()]};
    shared[thread()] = out[item()] = 0;
    *places[in[item()] % 3] = in[item()];
    out[item()] = own + 2 * shared[thread()] + 3 * out[item()];
}

KERNEL read_global(const uint64_t *in, uint64_t *out) { *out = in[*in]; }

KERNEL read_local(const uint64_t *in, uint64_t *out) {
    LOCAL volatile uint64_t values[4];
    *out = values[*in];
}

KERNEL read_scratch(const uint64_t *in, uint64_t *out) {
    volatile uint64_t values[4];
    for (unsigned i = 0; i < 4; i++) values[i] = i;
    *out = values[*in];
}

KERNEL write_constant(const uint64_t *in) {
    static const uint64_t table[] = {1, 2, 3, 5};
    volatile uint64_t address = (uintptr_t)table;
    *(uint64_t *)address = *in;
}

KERNEL unknown_instruction(void) { __asm__ volatile("s_dcache_inv_vol"); }
KERNEL unknown_modifier(void) { __asm__ volatile("v_mul_f32_e64 v0, v0, v0 div:2" ::: "v0"); }
KERNEL no_instruction(void) { __asm__ volatile(".long 0xffffffff"); }
KERNEL trap(void) { __asm__ volatile("s_trap 2"); }

KERNEL wants_hostcall(const uint64_t *in, uint64_t *out) {
    *out = *in + ((const __attribute__((address_space(4))) uint64_t *)__builtin_amdgcn_implicitarg_ptr())[10];
}
#endif
