// Names by which the compiler knows Heddle's constructs in a program. They match include/heddle/.
#pragma once

#define KERNEL_SECTION "heddle_unbuilt_kernels"
#define LOCAL_SECTION "heddle_local"

// These have no body. The compiler gives them their meaning in each item.
#define GLOBAL_ID_FUNCTION "hd_global_id"
#define GLOBAL_SIZE_FUNCTION "hd_global_size"
#define LOCAL_ID_FUNCTION "hd_local_id"
#define GROUP_COUNT_FUNCTION "hd_group_count"
#define FENCE_FUNCTION "hd_fence"
#define GROUP_FENCE_FUNCTION "hd_group_fence"
#define MESSAGES_FUNCTION "hd_messages_" // void *(void): the launch block's
#define STOP_FUNCTION "hd_stop_item_"    // _Noreturn void(void): the item's group stops at its next barrier

// Likewise, but it is the target that does, as it does for a stop in a kernel with groups.
#define GROUP_ID_FUNCTION "hd_group_id"     // by then with a constant dimension below 3
#define LOCAL_SIZE_FUNCTION "hd_local_size" // likewise
#define LOCAL_MEMORY_FUNCTION "hd_local_memory"
#define BARRIER_FUNCTION "hd_barrier"
#define SUBGROUP_SIZE_FUNCTION "hd_subgroup_size"
#define SUBGROUP_BARRIER_FUNCTION "hd_subgroup_barrier"
#define BALLOT_FUNCTION "hd_subgroup_ballot"
#define SHUFFLE_FUNCTION "hd_shuffle_" // uint32_t (uint32_t value, unsigned lane), with the lane in range

#define LAUNCH_END_FUNCTIONS "hd_launch_end_ hd_launch_end_checked_"
#define VIEW_FAULT_FUNCTION "hd_view_fault_" // _Noreturn void(file, line, the words of an hd_view_fault...)
