#pragma once

#include "compiler/passes/passes.h"

// Works round a fault of LLVM's loop vectoriser in guarded divisions that are the same for a row's items.
void hide_invariant_quotients(const kernel *of);
