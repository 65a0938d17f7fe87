// Finds a kernel. The runtime goes by its metadata and the hardware by its descriptor, so the two must agree.
#include "kernel.h"

#include "complaint.h"
#include "instruction.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRY_ALIGNMENT = 256, KEEPS_ALL_DENORMALS = 15, MOST_SCRATCH_BYTES = (128 << 10) - 16 };

#define REQUIRE(condition) \
    if (!(condition)) return complain("this does not hold: %s", #condition)

static bool check_against_metadata(const kernel *of) {
    const kernel_descriptor *descriptor = &of->descriptor;
    REQUIRE(descriptor->local_bytes == metadata_number(of->notes, ".group_segment_fixed_size"));
    REQUIRE(descriptor->scratch_bytes == metadata_number(of->notes, ".private_segment_fixed_size"));
    REQUIRE(descriptor->argument_bytes == metadata_number(of->notes, ".kernarg_segment_size"));
    REQUIRE(metadata_number(of->notes, ".wavefront_size") == 64 && !descriptor->is_wave32);
    return true;
}

static bool check_descriptor(const kernel_descriptor *descriptor) {
    REQUIRE(!(descriptor->user_sgprs & ~(WANTS_PACKET | WANTS_ARGUMENTS | WANTS_DISPATCH_ID)));
    REQUIRE(descriptor->user_sgpr_count >= 2 * __builtin_popcount(descriptor->user_sgprs));
    REQUIRE(!descriptor->preloaded_arguments && !descriptor->has_group_info && !descriptor->has_dynamic_stack);
    REQUIRE(descriptor->local_bytes <= MOST_LOCAL_BYTES && descriptor->scratch_bytes <= MOST_SCRATCH_BYTES);
    REQUIRE(descriptor->rounding == 0 && descriptor->denormals == KEEPS_ALL_DENORMALS);
    REQUIRE(descriptor->is_ieee && descriptor->clamps_nan);
    return true;
}

// Goes on after a failure, to name all that the interpreter lacks.
static bool decode_all(const kernel *of, region code) {
    char failures[2048] = "";
    for (uint64_t address = code.start; address < code.start + code.bytes;) {
        unsigned bytes;
        if (!decode(of, address, &bytes) && !strstr(failures, emulator_complaint()) &&
            strlen(failures) + strlen(emulator_complaint()) + 4 < sizeof failures)
            stpcpy(stpcpy(strchr(failures, '\0'), "\n  "), emulator_complaint());
        address += bytes;
    }
    return !*failures || complain("its code cannot run:%s", failures);
}

static bool prepare(kernel *made) {
    region found = code_object_symbol(made->object, metadata_text(made->notes, ".symbol").text);
    REQUIRE(found.bytes == sizeof made->descriptor && found.start % sizeof made->descriptor == 0);
    const kernel_descriptor *descriptor = memcpy(&made->descriptor, found.contents, sizeof made->descriptor);
    made->entry = found.start + (uint64_t)descriptor->entry_offset;
    region code = code_object_function_at(made->object, made->entry);
    REQUIRE(code.bytes && made->entry % ENTRY_ALIGNMENT == 0);
    if (!code_object_is_interpretable(made->object)) return true;

    unsigned registers = (descriptor->vgpr_blocks + 1U) * 8;
    made->vgpr_count = (descriptor->accumulator_offset + 1U) * 4;
    REQUIRE(made->vgpr_count <= registers && registers - made->vgpr_count <= FIRST_AGPR);
    made->agpr_count = registers - made->vgpr_count;
    made->sgpr_count = (descriptor->sgpr_blocks + 1U) * 8;
    return check_against_metadata(made) && check_descriptor(descriptor) && decode_all(made, code);
}

static metadata find_notes(const code_object *object, const char *name) {
    metadata_list list = metadata_elements(object->notes, "amdhsa.kernels");
    for (metadata each; (each = metadata_next(&list));)
        if (strcmp(metadata_text(each, ".name").text, name) == 0) return each;
    return NULL;
}

const kernel *kernel_find(code_object *object, const char *name) {
    kernel *made = calloc(1, sizeof *made);
    *made = (kernel){.object = object, .notes = find_notes(object, name), .next = object->kernels};
    object->kernels = made;
    made->name = metadata_text(made->notes, ".name");
    if (made->notes ? prepare(made) : complain("the metadata does not list it")) return made;
    complain("kernel %s: %s", name, emulator_complaint());
    return NULL;
}

uint64_t kernel_most_threads(const kernel *of) { return metadata_number(of->notes, ".max_flat_workgroup_size"); }
uint64_t kernel_local_bytes(const kernel *of) { return of->descriptor.local_bytes; }
