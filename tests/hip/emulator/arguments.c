// The runtime's part of a launch: its checks, the argument segment with its hidden arguments, and the packet.
#include "complaint.h"
#include "kernel.h"
#include "wave.h"

#include <stdlib.h>
#include <string.h>

static bool hidden_value(const char *kind, const dispatch_shape *shape, uint64_t *value) {
    unsigned d = (unsigned)(kind[strlen(kind) - 1] - 'x') % 3;
    const struct {
        const char *prefix;
        uint64_t value;
    } known[] = {
        {"hidden_block_count_", shape->groups[d]},
        {"hidden_group_size_", shape->group[d]},
        {"hidden_remainder_", 0},
        {"hidden_global_offset_", 0},
        {"hidden_grid_dims", 3},
        {"hidden_dynamic_lds_size", shape->extra_local_bytes},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        *value = known[i].value;
        if (strncmp(kind, known[i].prefix, strlen(known[i].prefix)) == 0) return true;
    }
    return complain("the argument %s is not on offer", kind);
}

static bool fill_arguments(dispatch *made, void *const *parameters) {
    metadata_list list = metadata_elements(made->of->notes, ".args");
    for (metadata each; (each = metadata_next(&list));) {
        uint64_t offset = metadata_number(each, ".offset"), bytes = metadata_number(each, ".size"), hidden;
        if (offset + bytes > made->of->descriptor.argument_bytes)
            return complain("the argument at %lu lies outside the segment", offset);
        metadata_string kind = metadata_text(each, ".value_kind");
        bool is_hidden = strncmp(kind.text, "hidden_", strlen("hidden_")) == 0;
        if (is_hidden && !hidden_value(kind.text, &made->shape, &hidden)) return false;
        memcpy(made->arguments + offset, is_hidden ? &hidden : *parameters++, bytes);
    }
    return true;
}

static void fill_packet(dispatch *made) {
    enum { GROUP_SIZES = 2, RESERVED = 5, GRID_SIZES = 6 };
    made->packet[RESERVED] = 0; // as HSA demands: LLVM reads it as the upper half of the last group size
    for (size_t d = 0; d < 3; d++) {
        uint32_t items = made->shape.groups[d] * made->shape.group[d];
        made->packet[GROUP_SIZES + d] = (uint16_t)made->shape.group[d];
        memcpy(&made->packet[GRID_SIZES + 2 * d], &items, sizeof items);
    }
}

static bool check_shape(const kernel *of, const dispatch_shape *shape) {
    uint64_t threads = (uint64_t)shape->group[0] * shape->group[1] * shape->group[2];
    uint64_t most_threads = kernel_most_threads(of);
    if (threads > most_threads) return complain("a group of %lu exceeds its limit of %lu", threads, most_threads);
    return (uint64_t)of->descriptor.local_bytes + shape->extra_local_bytes <= MOST_LOCAL_BYTES ||
           complain("it asks for too much local memory");
}

dispatch *dispatch_prepare(const kernel *of, dispatch_shape shape, void *const *parameters) {
    size_t bytes = sizeof(dispatch) + of->descriptor.argument_bytes + 16;
    dispatch *made = memset(malloc(bytes), POISON, bytes);
    made->of = of;
    made->shape = shape;
    fill_packet(made);
    if (check_shape(of, &shape) && fill_arguments(made, parameters)) return made;
    complain("kernel %s: %s", of->name.text, emulator_complaint());
    free(made);
    return NULL;
}
