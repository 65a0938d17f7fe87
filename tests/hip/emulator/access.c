#include "access.h"

#include "complaint.h"

bool bind_access(instruction *made, bool has_destination, unsigned source_count) {
    const operand *next = made->operands;
    if (has_destination) made->passes->destination = *next++;
    made->address = *next++;
    for (unsigned s = 0; s < source_count; s++) made->passes->sources[s] = *next++;
    if (space_of(made) == GLOBAL || space_of(made) == SCRATCH) made->base = *next++;
    made->offsets[0] = take_number(made, "offset", 0);

    static const char *const cache_hints[] = {"sc0", "sc1", "nt"};
    for (size_t i = 0; i < sizeof cache_hints / sizeof *cache_hints; i++) take_modifier(made, cache_hints[i]);
    return next == made->operands + made->operand_count || complain("'%s' has unexpected operands", made->text);
}
