// The hardware's part of a launch: starts each group's wavefronts, and runs them in turn from barrier to barrier.
#include "complaint.h"
#include "kernel.h"
#include "wave.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A turn is long, so that a missing barrier shows, but ends, so that one wavefront may spin on another.
enum { INSTRUCTIONS_IN_TURN = 1 << 16 };

typedef struct {
    wave *waves;
    unsigned wave_count, threads;
    region local;
    uint32_t (*item_ids)[LANES];
    char *scratch;
} work_group;

void fault(wave *in, outcome kind, const char *format, ...) {
    char reason[sizeof(metadata_string)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    complain("kernel %s: %s, in '%s'", in->of->of->name.text, reason, in->current ? in->current->text : "its start");
    in->of->result = kind;
    longjmp(in->of->on_fault, 1);
}

static void set_up_sgprs(wave *fresh, const uint32_t group_id[3]) {
    const kernel_descriptor *descriptor = &fresh->of->of->descriptor;
    const uint64_t user_values[][2] = {{WANTS_PACKET, (uintptr_t)fresh->of->packet},
                                       {WANTS_ARGUMENTS, (uintptr_t)fresh->of->arguments},
                                       {WANTS_DISPATCH_ID, 0}};
    unsigned next = 0;
    for (size_t i = 0; i < sizeof user_values / sizeof *user_values; i++) {
        if (!(descriptor->user_sgprs & user_values[i][0])) continue;
        write_pair(fresh, next, user_values[i][1]);
        next += 2;
    }
    next = descriptor->user_sgpr_count;
    for (unsigned d = 0; d < 3; d++)
        if (descriptor->group_ids >> d & 1) fresh->sgprs[next++] = group_id[d];
}

// Whatever the descriptor does not ask for is poison.
static void start_wave(const work_group *group, unsigned index, const uint32_t group_id[3]) {
    wave *fresh = &group->waves[index];
    const kernel *of = fresh->of->of;
    memset(fresh->sgprs, POISON, sizeof fresh->sgprs);
    memset(fresh->vgprs, POISON, of->vgpr_count * sizeof *fresh->vgprs);
    memset(fresh->vgprs + FIRST_AGPR, POISON, of->agpr_count * sizeof *fresh->vgprs);
    memset(fresh->scratch.contents, POISON, fresh->scratch.bytes * LANES);
    set_up_sgprs(fresh, group_id);
    memcpy(fresh->vgprs[0], group->item_ids[index], sizeof *fresh->vgprs);
    unsigned lanes = group->threads - index * LANES;
    write_pair(fresh, EXEC, lanes >= LANES ? UINT64_MAX : ((uint64_t)1 << lanes) - 1);
    fresh->indexed_operands = 0;
    fresh->pc = of->entry;
    fresh->state = RUNNING;
}

static void take_turn(wave *in) {
    const kernel *of = in->of->of;
    region text = of->object->text;
    for (unsigned count = 0; count < INSTRUCTIONS_IN_TURN && in->state == RUNNING; count++) {
        if (!holds(text, in->pc, 4) || in->pc % 4) fault(in, OTHER_FAULT, "it jumps out of its code");
        const instruction *next = of->object->decoded[(in->pc - text.start) / 4];
        unsigned bytes;
        if (!next) next = decode(of, in->pc, &bytes);
        if (!next) fault(in, OTHER_FAULT, "%s", emulator_complaint());
        in->current = next;
        in->pc += next->bytes;
        next->execute(in, next);
    }
}

// As in the hardware, a barrier does not wait for wavefronts that have ended.
static void run_group(const work_group *group, const uint32_t group_id[3]) {
    memset(group->local.contents, POISON, group->local.bytes);
    for (unsigned i = 0; i < group->wave_count; i++) start_wave(group, i, group_id);
    for (;;) {
        unsigned counts[ENDED + 1] = {0};
        for (unsigned i = group->wave_count; i-- > 0;) {
            take_turn(&group->waves[i]);
            counts[group->waves[i].state]++;
        }
        if (counts[ENDED] == group->wave_count) return;
        for (unsigned i = 0; i < group->wave_count && !counts[RUNNING]; i++)
            if (group->waves[i].state == AT_BARRIER) group->waves[i].state = RUNNING;
    }
}

static work_group create_group(dispatch *prepared) {
    const kernel_descriptor *descriptor = &prepared->of->descriptor;
    const uint32_t *size = prepared->shape.group;
    work_group group = {.threads = size[0] * size[1] * size[2]};
    group.wave_count = (group.threads + LANES - 1) / LANES;
    group.local = (region){.bytes = descriptor->local_bytes + prepared->shape.extra_local_bytes, .is_writable = true};
    group.local.contents = malloc(group.local.bytes + 1);

    // The three ids come packed in one register.
    group.item_ids = calloc(group.wave_count, sizeof *group.item_ids);
    for (unsigned i = 0; i < group.threads; i++) {
        uint32_t packed = i % size[0] | i / size[0] % size[1] << 10 | i / size[0] / size[1] << 20;
        group.item_ids[i / LANES][i % LANES] = packed & (uint32_t)((1024ULL << 10 * descriptor->last_item_id) - 1);
    }

    size_t scratch_bytes = descriptor->has_scratch ? descriptor->scratch_bytes : 0;
    group.scratch = malloc(scratch_bytes * LANES * group.wave_count + 1);
    group.waves = aligned_alloc(_Alignof(wave), group.wave_count * sizeof *group.waves);
    for (unsigned i = 0; i < group.wave_count; i++) {
        wave *each = &group.waves[i];
        each->of = prepared;
        each->current = NULL;
        each->scc = false;
        each->local = group.local;
        each->scratch = (region){0, scratch_bytes, group.scratch + scratch_bytes * LANES * i, true};
    }
    return group;
}

static void run_grid(dispatch *prepared, const work_group *group) {
    if (setjmp(prepared->on_fault)) return;
    const uint32_t *count = prepared->shape.groups;
    uint32_t id[3];
    for (id[2] = 0; id[2] < count[2]; id[2]++)
        for (id[1] = 0; id[1] < count[1]; id[1]++)
            for (id[0] = count[0]; id[0]-- > 0;) run_group(group, id); // in no kind order
}

outcome dispatch_run(dispatch *prepared) {
    if (!code_object_is_interpretable(prepared->of->object)) {
        complain("kernel %s: only code for gfx942 can be interpreted", prepared->of->name.text);
        return OTHER_FAULT;
    }
    prepared->recent = (region){0};
    prepared->result = RAN_TO_END;
    work_group group = create_group(prepared);
    fenv_t host_mode;
    fegetenv(&host_mode);
    fesetenv(FE_DFL_ENV);
    run_grid(prepared, &group);
    fesetenv(&host_mode);
    free(group.waves);
    free(group.scratch);
    free(group.item_ids);
    free(group.local.contents);
    return prepared->result;
}
