// Names by which the compiler knows Heddle's constructs in a program. They match include/heddle/.
#pragma once

#define KERNEL_SECTION "heddle_unbuilt_kernels"
#define GLOBAL_ID_FUNCTION "hd_global_id"
#define GLOBAL_SIZE_FUNCTION "hd_global_size"
#define LAUNCH_END_FUNCTION "hd_launch_end_"
