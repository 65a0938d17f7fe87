// Containers that stand one after another, as a linker leaves them in a section.
#pragma once

#include "compiler/support/file.h"
#include "compiler/support/memory.h"

typedef LIST(hd_container) container_list;

// They point into `bytes`. One that is damaged, or from a newer Heddle, is fatal.
container_list split_containers(buffer bytes);

// "cpu", or the target as the user writes it.
const char *pass_name_of(hd_target target);
