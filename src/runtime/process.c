#include "runtime/process.h"

#include "runtime/blocks.h"
#include "runtime/checked/checked.h"
#include "runtime/devices.h"
#include "runtime/graphs/recording.h"
#include "runtime/module.h"
#include "runtime/queue.h"

#include <stdlib.h>
#include <unistd.h>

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

static void end_fork(void) {
    unlock_lists();
    hd_held_work_unlock();
}

static void recover_in_child(void) {
    hd_devices_after_fork();
    hd_queues_after_fork();
    hd_graphs_after_fork();
    end_fork();
}

// Both processes would run the work that is held back, and show its messages.
static void prepare_for_fork(void) {
    if (hd_held_work_finish()) hd_queues_show_messages();
    hd_devices_settle();
    hd_held_work_lock();
    lock_lists();
}

static void begin_exit(void) {
    hd_devices_settle();
    hd_modules_begin_exit();
}

static void leave_main(void *unused) {
    (void)unused;
    hd_held_work_spare_stack();
    hd_queues_show_messages();
    hd_devices_settle();
}

// glibc's, behind C++'s thread_local.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

// A driver that is compiling a kernel adds exit handlers as it goes, and those would run before any of ours. Only the
// main thread's own destructors come earlier.
__attribute__((constructor)) static void watch_process(void) {
    pthread_atfork(prepare_for_fork, end_fork, recover_in_child);
    if (gettid() == getpid()) __cxa_thread_atexit_impl(leave_main, NULL, (void *)watch_process);
}

// Handlers run in reverse, so only one that is added after start-up comes before the objects' destructors.
static void add_exit_handler(void) { atexit(begin_exit); }

void hd_process_watch_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_exit_handler);
}

// For an exit from another thread, and for work that exit handlers queue. This one runs before the driver's own.
static void add_message_handler(void) { atexit(hd_queues_show_messages); }

void hd_process_show_messages_at_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_message_handler);
}
