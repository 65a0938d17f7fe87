// What --checked adds at run time.
#pragma once

#include "image/messages.h"
#include "runtime/backend.h"

// mode.c

// True from when the first checked file is loaded.
bool hd_checks_are_on(void);

// arguments.c

// Refuses a pointer that the device's kernels cannot follow.
hd_status hd_check_arguments(const hd_device *device, const hd_signature *signature, const unsigned char *arguments);

// Whether that would pass. It leaves the thread's error alone.
bool hd_arguments_are_in_reach(const hd_device *device, const hd_signature *signature, const unsigned char *arguments);

// view_faults.c

void hd_describe_view_fault(const hd_view_fault *fault, const hd_device *kernels_device,
                            hd_message *to); // NULL on the host
void hd_describe_wrong_side(uint32_t label, hd_space space, const hd_device *kernels_device, hd_message *to);

// backtrace.c

// On stderr, from the function that the caller was called by.
void hd_print_backtrace(void);

// held_work.c

// The CPU's back end, with streams whose work runs only when something waits for it.
const hd_backend *hd_holding_back(const hd_backend *cpu);

// Of all streams. False if there is no such stream.
bool hd_held_work_finish(void);

// Drops the copies to this thread's stack, for when main's frame has gone.
void hd_held_work_spare_stack(void);

void hd_held_work_lock(void);
void hd_held_work_unlock(void);
