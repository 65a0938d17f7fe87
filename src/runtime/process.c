#include "runtime/process.h"

#include "runtime/blocks.h"
#include "runtime/devices.h"
#include "runtime/module.h"
#include "runtime/queue.h"

#include <stdlib.h>

// These locks are held only briefly, so a fork waits for them and the child inherits whole lists. The locks that are
// held while work runs are made anew in the child instead.
static void lock_lists(void) {
    hd_modules_lock();
    hd_blocks_lock();
    hd_queues_lock();
}

static void unlock_lists(void) {
    hd_queues_unlock();
    hd_blocks_unlock();
    hd_modules_unlock();
}

static void recover_in_child(void) {
    hd_devices_after_fork();
    hd_queues_after_fork();
    unlock_lists();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_lists, unlock_lists, recover_in_child);
}

// Handlers run in reverse, so only one that is added after start-up comes before the objects' destructors.
static void add_exit_handler(void) { atexit(hd_modules_begin_exit); }

void hd_process_watch_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_exit_handler);
}
