// Checks each address that a kernel uses.
#include "wave.h"

#include "kernel.h"

static region find_global(const dispatch *of, uint64_t address) {
    // LLVM widens a load of arguments up to their alignment.
    uint64_t argument_bytes = ((uint64_t)of->of->descriptor.argument_bytes + 15) / 16 * 16;
    region arguments = {(uintptr_t)of->arguments, argument_bytes, (char *)of->arguments, false};
    region packet = {(uintptr_t)of->packet, sizeof of->packet, (char *)of->packet, false};
    if (holds(arguments, address, 1)) return arguments;
    if (holds(packet, address, 1)) return packet;
    const code_object *object = of->of->object;
    for (unsigned i = 0; i < object->segment_count; i++)
        if (holds(object->segments[i], address, 1)) return object->segments[i];
    return of->shape.find_region(of->shape.gpu, address);
}

char *resolve_address(wave *in, address_space space, unsigned lane, uint64_t address, unsigned bytes, bool writes) {
    if (space == FLAT && address >> 32 == LOCAL_APERTURE >> 32) space = LOCAL;
    if (space == FLAT && address >> 32 == SCRATCH_APERTURE >> 32) space = SCRATCH;

    region *within = &in->of->recent;
    if (space == LOCAL || space == SCRATCH) {
        address = (uint32_t)address;
        within = space == LOCAL ? &in->local : &in->scratch;
    } else if (!holds(*within, address, 1)) {
        *within = find_global(in->of, address);
    }
    static const char *const names[] = {"global", "flat", "scratch", "local"};
    if (!holds(*within, address, bytes) || (writes && !within->is_writable))
        fault(in, STRAY_ADDRESS, "lane %u %s %u bytes at the stray %s address %#lx", lane, writes ? "writes" : "reads",
              bytes, names[space], address);
    return within->contents + (address - within->start) + (space == SCRATCH ? lane * within->bytes : 0);
}
