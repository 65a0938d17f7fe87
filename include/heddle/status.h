/** @file
 * Errors.
 */
#ifndef HEDDLE_STATUS_H
#define HEDDLE_STATUS_H

#ifdef __cplusplus
#define HD_LINKAGE_ extern "C"
#else
#define HD_LINKAGE_
#endif

#ifdef __GNUC__
#define HD_API_ HD_LINKAGE_ __attribute__((__visibility__("default")))
#else
#define HD_API_ HD_LINKAGE_
#endif

/** What became of a call. The numbers never change. */
typedef enum hd_status {
    HD_OK = 0,
    HD_ERROR_ARGUMENT = 1,    /**< The call was wrong: a bad pointer, range or selector. */
    HD_ERROR_MEMORY = 2,      /**< The host or the device is out of memory. */
    HD_ERROR_NO_DEVICE = 3,   /**< No device matches the selector. */
    HD_ERROR_NO_IMAGE = 4,    /**< The kernel was not built for this device, or for its driver. */
    HD_ERROR_BAD_IMAGE = 5,   /**< The kernel's code is damaged, or comes from a newer Heddle. */
    HD_ERROR_KERNEL = 6,      /**< A kernel faulted while it ran. */
    HD_ERROR_DRIVER = 7,      /**< The device's driver failed. */
    HD_ERROR_FORKED = 8,      /**< The device was in use before fork(), and this process is the child. */
    HD_ERROR_UNSUPPORTED = 9, /**< This device cannot do that. */
    HD_ERROR_ASSERTION = 10,  /**< An assert or a checked hd_at in a kernel failed. The queue can be used again. */
    HD_ERROR_RANKS = 11,      /**< MPI failed, or another rank failed or disagrees with this one. */
    HD_ERROR_DTYPE = 12,      /**< An operation on arrays does not take that dtype. */
    HD_ERROR_INDEX = 13,      /**< An index does not fit its array. */
    HD_ERROR_AXIS = 14        /**< An array has no such axis. */
} hd_status;

/** The code's name, such as "HD_ERROR_MEMORY". */
HD_API_ const char *hd_status_name(hd_status status);

/** This thread's last failure: what failed, why, and what to do. Empty if none; valid until the next one. */
HD_API_ const char *hd_last_error(void);

/** Unless the status is HD_OK, prints file, line and message on stderr and exits with 1. */
#define hd_check(...) hd_check_((__VA_ARGS__), __FILE__, __LINE__)

HD_API_ void hd_check_(hd_status status, const char *file, int line);

#endif
