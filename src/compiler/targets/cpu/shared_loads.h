// A load that is the same for a whole row, such as `*alpha`, would be repeated for each item with all that follows from
// it, since LLVM cannot know that the items' stores leave it alone. But items have no order: if it comes before its own
// item's first store, it may as well come before all the others'.
#pragma once

#include "compiler/passes/passes.h"

// Before the item is copied anywhere. Gives whether it has such loads.
bool mark_shared_loads(const kernel *of);

// Takes them out of the entry point's innermost loops over items.
void hoist_shared_loads(LLVMValueRef entry);
