// Names by which the compiler knows what reaches beyond one file.
#pragma once

// These match include/heddle/.
#define FUNCTION_SECTION "heddle_functions"
#define CONSTANT_SECTION "heddle_constants"

// With a link id after it, the function that an unfinished object lacks. It is all that another linker can tell the
// user.
#define FINISHER_PREFIX \
    "kernels_here_call_an_HD_FUNCTION_of_another_file__link_with_heddle_cc_or_run_heddle_cc_dash_r_first_"
#define LINK_ID_FORMAT "%016llx"
enum { LINK_ID_DIGITS = 16 };
