// The emulator computes what the host does, and each of its checks can fail. PROBES names the built probes.c.
#include "../testing.h"
#include "emulator/kernel.h"
#include "probes.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUPS = 100, ITEMS = GROUPS * PROBE_THREADS, LANES = 64 };

static _Alignas(8) char image[1 << 20];
static code_object *object;
static uint64_t in[2 * ITEMS], out[PROBE_RESULTS * ITEMS];

// Extreme exponents, and few or many bits, are common.
static uint64_t draw(void) {
    uint64_t bits = random_bits();
    for (size_t i = random_below(4); i; i--) bits &= random_bits();
    return (random_below(2) ? bits : ~bits) ^ PICK(0, 0, 0x4000000040004000);
}

static int set_up(void **state) {
    (void)state;
    const char *path = getenv("PROBES");
    FILE *file = path ? fopen(path, "rb") : NULL; // NOLINT(clang-analyzer-optin.taint.GenericTaint)
    if (!file) return 1;
    size_t bytes = fread(image, 1, sizeof image, file);
    fclose(file);
    for (size_t i = 0; i < COUNT_OF(in); i++) in[i] = draw();
    for (size_t i = 0; i < COUNT_OF(out); i++) out[i] = 0;
    object = bytes < sizeof image ? code_object_load(image) : NULL;
    return !object;
}

static int tear_down(void **state) {
    (void)state;
    code_object_free(object);
    return 0;
}

int main(int argc, char **argv) { return run_all_tests(argc, argv, set_up, tear_down); }

static region find_region(int gpu, uint64_t address) {
    (void)gpu;
    region inputs = {(uintptr_t)in, sizeof in, (char *)in, false};
    return holds(inputs, address, 1) ? inputs : (region){(uintptr_t)out, sizeof out, (char *)out, true};
}

static dispatch *prepare(const char *name, unsigned groups, unsigned threads) {
    const kernel *found = kernel_find(object, name);
    if (!found) fail_msg("%s", emulator_complaint());
    void *pointers[] = {in, out}, *parameters[] = {&pointers[0], &pointers[1]};
    return dispatch_prepare(found, (dispatch_shape){{groups, 1, 1}, {threads, 1, 1}, 0, 0, find_region}, parameters);
}

static outcome try_to_run(const char *name, unsigned groups, unsigned threads) {
    dispatch *prepared = prepare(name, groups, threads);
    if (!prepared) fail_msg("%s", emulator_complaint());
    outcome result = dispatch_run(prepared);
    free(prepared);
    return result;
}

static void run(const char *name, unsigned groups, unsigned threads) {
    if (try_to_run(name, groups, threads) != RAN_TO_END) fail_msg("%s", emulator_complaint());
}

static void check_arithmetic(size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t expected[PROBE_RESULTS] = {0}, *found = out + PROBE_RESULTS * i;
        mix(in[2 * i], in[2 * i + 1], expected);
        for (int k = 0; k < PROBE_RESULTS; k++)
            if (found[k] != expected[k])
                fail_msg("result %d of %#lx and %#lx is %#lx, not %#lx", k, in[2 * i], in[2 * i + 1], found[k],
                         expected[k]);
    }
}

TEST(arithmetic_is_the_hosts) {
    run("arithmetic", GROUPS, PROBE_THREADS);
    check_arithmetic(ITEMS);
}

TEST(scalar_arithmetic_is_the_hosts) {
    run("uniform_arithmetic", ITEMS, 1);
    check_arithmetic(ITEMS);
}

TEST(wavefronts_meet_at_barriers) {
    run("prefix_sums", 3, PROBE_THREADS);
    for (uint64_t i = 0, sum = 0; i < 3UL * PROBE_THREADS; i++) {
        sum = in[i] + (i % PROBE_THREADS ? sum : 0);
        assert_int_equal(out[i], sum);
    }
}

TEST(a_missing_barrier_shows) {
    run("reverse_without_barrier", 1, PROBE_THREADS);
    assert_int_equal(out[0], in[PROBE_THREADS - 1]);
    assert_int_not_equal(out[PROBE_THREADS - 1], in[0]);
}

TEST(lanes_exchange_values) {
    run("across_lanes", 1, PROBE_THREADS);
    for (size_t i = 0; i < PROBE_THREADS; i++) {
        uint64_t first = i / LANES * LANES, ballot = 0, sum = 0;
        for (size_t k = first; k < first + LANES && k < PROBE_THREADS; k++)
            ballot |= (in[k] & 1) << k % LANES, sum += in[k];
        assert_int_equal(out[6 * i], (uint32_t)in[i ^ 5]);
        assert_int_equal(out[6 * i + 1], ballot);
        assert_int_equal(out[6 * i + 2], (uint32_t)in[first + 3]);
        assert_int_equal(out[6 * i + 3], (uint32_t)sum);
        assert_int_equal(out[6 * i + 4], (uint32_t)in[i ^ 2]);
        assert_int_equal(out[6 * i + 5], (uint32_t)in[i ^ 3]);
    }
}

static void check_tally(size_t count) {
    tally expected = {.swapped = 3 * (uint32_t)count}, found;
    for (size_t i = 0; i < count; i++) {
        expected.count += (uint32_t)in[i];
        expected.bits ^= (uint32_t)in[i];
        if ((int32_t)in[i] < expected.least) expected.least = (int32_t)in[i];
        expected.sum += in[i];
        if (in[i] > expected.greatest) expected.greatest = in[i];
        expected.double_sum += (double)(in[i] % 64);
    }
    __builtin_memcpy(&found, out, sizeof found);
    assert_memory_equal(&found, &expected, offsetof(tally, float_sum));
    assert_true(found.float_sum == expected.double_sum && found.double_sum == expected.double_sum);
}

TEST(atomics_on_global_memory) {
    run("global_atomics", 3, PROBE_THREADS);
    check_tally(3UL * PROBE_THREADS);
}

TEST(atomics_on_local_memory) {
    run("local_atomics", 1, PROBE_THREADS);
    check_tally(PROBE_THREADS);
}

TEST(flat_addresses_reach_each_kind_of_memory) {
    run("flat_addresses", 1, PROBE_THREADS);
    for (size_t i = 0; i < PROBE_THREADS; i++) assert_int_equal(out[i], (in[i] % 3 + 1) * in[i]);
}

static void check_bound(const char *name, uint64_t last, uint64_t stray, const char *message) {
    in[0] = last;
    run(name, 1, 1);
    in[0] = stray;
    assert_int_equal(try_to_run(name, 1, 1), STRAY_ADDRESS);
    assert_contains(emulator_complaint(), message);
}

TEST(a_stray_address_is_a_fault) {
    check_bound("read_global", COUNT_OF(in) - 1, (uint64_t)1 << 40, "stray global address");
    check_bound("read_local", 3, 4, "stray local address");
    check_bound("read_scratch", 3, 8, "stray scratch address");
    assert_int_equal(try_to_run("write_constant", 1, 1), STRAY_ADDRESS);
    assert_contains(emulator_complaint(), "writes 8 bytes");
}

static void check_refusal(const char *name, const char *message) {
    assert_null(kernel_find(object, name));
    assert_contains(emulator_complaint(), message);
}

TEST(an_unknown_instruction_is_a_failure) {
    check_refusal("unknown_instruction", "unknown instruction s_dcache_inv_vol");
    check_refusal("unknown_modifier", "unknown modifier div");
    check_refusal("no_instruction", "no instruction");
    check_refusal("absent", "does not list it");
    assert_int_equal(try_to_run("trap", 1, 1), OTHER_FAULT);
}

TEST(the_metadata_limits_a_launch) {
    assert_null(prepare("read_global", 1, 257));
    assert_contains(emulator_complaint(), "limit of 256");
    assert_null(prepare("wants_hostcall", 1, 1));
    assert_contains(emulator_complaint(), "hidden_hostcall_buffer");
}

static kernel_descriptor *descriptor_of(const char *symbol) {
    return (void *)code_object_symbol(object, symbol).contents;
}

TEST(a_wrong_descriptor_shows) {
    in[0] = 1;
    descriptor_of("read_global.kd")->user_sgprs = 0;
    assert_int_equal(try_to_run("read_global", 1, 1), STRAY_ADDRESS);
    descriptor_of("prefix_sums.kd")->group_ids = 0;
    assert_int_equal(try_to_run("prefix_sums", 1, 1), STRAY_ADDRESS);
    descriptor_of("read_scratch.kd")->has_scratch = false;
    assert_int_equal(try_to_run("read_scratch", 1, 1), STRAY_ADDRESS);
    descriptor_of("read_local.kd")->argument_bytes = 8;
    check_refusal("read_local", ".kernarg_segment_size");
    descriptor_of("arithmetic.kd")->accumulator_offset = 0;
    check_refusal("arithmetic", "more registers than the descriptor asks for");
}

TEST(an_object_fits_only_its_own_architecture) {
    assert_true(code_object_fits(object, "gfx942:sramecc+:xnack-"));
    assert_false(code_object_fits(object, "gfx942:sramecc+:xnack+"));
    assert_false(code_object_fits(object, "gfx950:sramecc+:xnack-"));
    assert_null(code_object_load(&(Elf64_Ehdr){0}));
}
