// The threads of a block, and the intrinsics through which they meet. One warp runs as far as it can before the next
// starts, and every other block runs backwards, so that a missing barrier shows.
#include "threads.h"

#include "../fibers.h"
#include "runtime/backends/cuda/driver.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum { POISON = 0xcd, GUARD_BYTES = 256 };

typedef enum { READY, EXITED, AT_BARRIER, AT_WARP_BARRIER, AT_SHUFFLE, AT_VOTE } thread_state;

typedef struct {
    thread_state state;
    uint32_t mask, value, source_lane, result; // of a meeting in its warp
    const char *stack_top;
} thread;

// What the host builds read: tid, ctaid, ntid and nctaid, then laneid and warpsize.
EXPORTED struct {
    unsigned thread[3], block[3], block_size[3], grid_size[3], lane, warp_size;
} stand_in_registers;
EXPORTED _Alignas(1024) char hd_launch_memory[MOST_SHARED_BYTES + GUARD_BYTES];

static const grid *current_grid;
static const void *current_parameter;
static thread threads[MOST_BLOCK_THREADS], *current;

static void run_thread(void) {
    current->stack_top = __builtin_frame_address(0);
    current_grid->kernel->run(current_parameter);
    current->state = EXITED;
}

static void run_threads_forever(void) {
    for (;; fiber_yield()) run_thread();
}

static void resume(unsigned index) {
    const unsigned *size = current_grid->block;
    stand_in_registers.thread[0] = index % size[0];
    stand_in_registers.thread[1] = index / size[0] % size[1];
    stand_in_registers.thread[2] = index / size[0] / size[1];
    stand_in_registers.lane = index % WARP;
    current = &threads[index];
    if (current_grid->kernel->threads_meet)
        fiber_resume(index, run_threads_forever);
    else
        run_thread();
}

// The lanes that the mask names must all wait at the same kind of meeting with the same mask, or have exited.
static bool release_meeting(thread *warp, unsigned lane) {
    const thread first = warp[lane];
    if (first.state < AT_WARP_BARRIER || !(first.mask >> lane & 1)) return false;
    uint32_t present = 0, votes = 0;
    for (unsigned i = 0; i < WARP; i++) {
        if (!(first.mask >> i & 1) || warp[i].state == EXITED) continue;
        if (warp[i].state != first.state || warp[i].mask != first.mask) return false;
        present |= 1U << i;
        votes |= (warp[i].value & 1) << i;
    }
    for (unsigned i = 0; i < WARP; i++) {
        if (!(present >> i & 1)) continue;
        uint32_t shuffled = present >> warp[i].source_lane & 1 ? warp[warp[i].source_lane].value : POISON * 0x1010101U;
        warp[i].result = first.state == AT_VOTE ? votes : shuffled;
        warp[i].state = READY;
    }
    return true;
}

static void run_warp(unsigned first, bool is_backwards) {
    for (bool goes_on = true; goes_on;) {
        for (unsigned i = 0; i < WARP; i++) {
            unsigned index = first + (is_backwards ? WARP - 1 - i : i);
            if (threads[index].state == READY) resume(index);
        }
        goes_on = false;
        for (unsigned lane = 0; lane < WARP; lane++) goes_on |= release_meeting(&threads[first], lane);
    }
}

static int fault(int result, const char *reason) {
    fprintf(stderr, "stand-in: %s\n", reason);
    return result;
}

// As in the hardware, a barrier does not wait for threads that have exited.
static int run_block(bool is_backwards) {
    const host_kernel *kernel = current_grid->kernel;
    for (size_t i = 0; i < kernel->variable_count; i++)
        memset(kernel->variables[i].start, POISON, kernel->variables[i].bytes);
    memset(hd_launch_memory, POISON, current_grid->dynamic_bytes + GUARD_BYTES);

    const unsigned *size = current_grid->block, count = size[0] * size[1] * size[2], warps = (count + WARP - 1) / WARP;
    for (unsigned i = 0; i < warps * WARP; i++) threads[i].state = i < count ? READY : EXITED;
    for (bool goes_on = true; goes_on;) {
        for (unsigned w = 0; w < warps; w++) run_warp((is_backwards ? warps - 1 - w : w) * WARP, is_backwards);
        goes_on = false;
        for (thread *each = threads; each < threads + count; each++) {
            if (each->state == EXITED) continue;
            if (each->state != AT_BARRIER)
                return fault(HD_CU_ERROR_LAUNCH_TIMEOUT, "a thread waits for a lane that never comes");
            each->state = READY;
            goes_on = true;
        }
    }
    for (unsigned i = 0; i < GUARD_BYTES; i++)
        if (hd_launch_memory[current_grid->dynamic_bytes + i] != (char)POISON)
            return fault(HD_CU_ERROR_ILLEGAL_ADDRESS, "a thread writes past the launch's shared memory");
    return 0;
}

int run_grid(const grid *launched, const void *parameter) {
    current_grid = launched;
    current_parameter = parameter;
    memcpy(stand_in_registers.block_size, launched->block, sizeof launched->block);
    memcpy(stand_in_registers.grid_size, launched->blocks, sizeof launched->blocks);
    stand_in_registers.warp_size = WARP;
    unsigned *block = stand_in_registers.block, turn = 0;
    for (block[2] = 0; block[2] < launched->blocks[2]; block[2]++)
        for (block[1] = 0; block[1] < launched->blocks[1]; block[1]++)
            for (block[0] = launched->blocks[0]; block[0]-- > 0;) { // in no kind order
                int result = run_block(turn++ % 2);
                if (result) return result;
            }
    return 0;
}

static uint32_t meet(thread_state where, uint32_t mask, uint32_t value, uint32_t source_lane) {
    *current = (thread){where, mask, value, source_lane, .stack_top = current->stack_top};
    fiber_yield();
    return current->result;
}

static bool lies_in(const char *address, const char *start, size_t bytes) {
    return (uintptr_t)address - (uintptr_t)start < bytes;
}

// host_build.sh turns llvm.nvvm.NAME into nvvm.NAME. Only the lowest bit of an i1 counts.
#define INTRINSIC(result, identifier, name, ...)                   \
    EXPORTED result identifier(__VA_ARGS__) __asm__("nvvm." name); \
    result identifier(__VA_ARGS__)

// clang-format off
INTRINSIC(void, barrier, "barrier.cta.sync.all", uint32_t number) { meet(AT_BARRIER, 0, number, 0); }
INTRINSIC(void, warp_barrier, "bar.warp.sync", uint32_t mask) { meet(AT_WARP_BARRIER, mask, 0, 0); }
INTRINSIC(uint32_t, ballot, "vote.ballot.sync", uint32_t mask, uint8_t vote) { return meet(AT_VOTE, mask, vote, 0); }
INTRINSIC(bool, any, "vote.any.sync", uint32_t mask, uint8_t vote) { return ballot(mask, vote) != 0; }
INTRINSIC(bool, all, "vote.all.sync", uint32_t mask, uint8_t vote) { return ballot(mask, vote ^ 1) == 0; }

// `c` holds the bound of the source lane, and above it the bits that name a segment of the warp.
#define SHUFFLE(mode, source, comparison)                                                                              \
    INTRINSIC(uint32_t, shuffle_##mode, "shfl.sync." #mode ".i32", uint32_t mask, uint32_t value, int b, int c) {      \
        int lane = (int)stand_in_registers.lane, segment = c >> 8 & (WARP - 1);                                        \
        int bound = (lane & segment) | (c & (WARP - 1) & ~segment);                                                    \
        b &= WARP - 1;                                                                                                 \
        return meet(AT_SHUFFLE, mask, value, (uint32_t)((source) comparison bound ? (source) : lane));                 \
    }                                                                                                                  \
    INTRINSIC(float, shuffle_float_##mode, "shfl.sync." #mode ".f32", uint32_t mask, float value, int b, int c) {      \
        union { float real; uint32_t bits; } moved = {value};                                                          \
        moved.bits = shuffle_##mode(mask, moved.bits, b, c);                                                           \
        return moved.real;                                                                                             \
    }
SHUFFLE(idx,  (lane & segment) | (b & ~segment), <=)
SHUFFLE(bfly, lane ^ b, <=)
SHUFFLE(down, lane + b, <=)
SHUFFLE(up,   lane - b, >=)

// The host's threads may use the same memory meanwhile.
INTRINSIC(void, block_fence,  "membar.cta", void) {}
INTRINSIC(void, device_fence, "membar.gl",  void) {}
INTRINSIC(void, system_fence, "membar.sys", void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
// clang-format on

INTRINSIC(bool, is_shared, "isspacep.shared", const char *address) {
    const host_kernel *kernel = current_grid->kernel;
    for (size_t i = 0; i < kernel->variable_count; i++)
        if (lies_in(address, kernel->variables[i].start, kernel->variables[i].bytes)) return true;
    return lies_in(address, hd_launch_memory, sizeof hd_launch_memory);
}

INTRINSIC(bool, is_local, "isspacep.local", const char *address) {
    const char *bottom = __builtin_frame_address(0);
    return lies_in(address, bottom, (size_t)(current->stack_top - bottom));
}

INTRINSIC(bool, is_global, "isspacep.global", const char *address) { return !is_shared(address) && !is_local(address); }
