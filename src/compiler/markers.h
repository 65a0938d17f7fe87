// Names by which the compiler knows Heddle's constructs in a program. They match include/heddle/.
#pragma once

#define KERNEL_SECTION "heddle_unbuilt_kernels"
#define GLOBAL_ID_FUNCTION "hd_global_id"
#define GLOBAL_SIZE_FUNCTION "hd_global_size"

// These have no body. The compiler gives them their meaning in each item.
#define MESSAGES_FUNCTION "hd_messages_"   // void *(void): the launch block's
#define CONSTANTS_FUNCTION "hd_constants_" // const void *(void): likewise
#define STOP_FUNCTION "hd_stop_item_"      // _Noreturn void(void): the item's group stops at its next barrier

#define LAUNCH_END_FUNCTION "hd_launch_end_"
