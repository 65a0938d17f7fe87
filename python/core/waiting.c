// A wait that Ctrl-C ends. No driver's own wait can be interrupted, so a long one is left to another thread.
#include "core.h"

#include "runtime/arithmetic.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

// Handing over costs some 80 us. A GPU's driver would spin too, while a CPU's needs the core for the work.
enum { SIGNAL_NS = 50000000, GPU_SPIN_NS = SIGNAL_NS, CPU_SPIN_NS = 1000000, SECOND_NS = 1000000000 };

// It is both threads', since after Ctrl-C the other goes on alone.
typedef struct {
    hd_event *event;
    sem_t happened;
    atomic_int holders;
} watch;

static void let_go(watch *of) {
    if (--of->holders) return;
    hd_event_destroy(of->event);
    sem_destroy(&of->happened);
    free(of);
}

static void *await_event(void *given) {
    watch *of = given;
    hd_event_wait(of->event);
    sem_post(&of->happened);
    let_go(of);
    return NULL;
}

static bool happens_within(int64_t spin_ns, hd_event *event) {
    for (int64_t start = hd_now_ns(); hd_library_is_pending_(event);)
        if (hd_now_ns() - start > spin_ns) return false;
    return true;
}

static bool happens_before_next_check(watch *of) {
    int64_t end = hd_now_ns() + SIGNAL_NS;
    return sem_clockwait(&of->happened, CLOCK_MONOTONIC, &(struct timespec){end / SECOND_NS, end % SECOND_NS}) == 0;
}

// Takes the event. Where there is no thread to be had, this returns at once, and the caller's own wait blocks.
static bool is_interrupted_before(hd_event *event, int64_t spin_ns) {
    watch *of = WITHOUT_GIL(happens_within(spin_ns, event)) ? NULL : malloc(sizeof *of);
    if (!of) {
        hd_event_destroy(event);
        return false;
    }
    *of = (watch){event, .holders = 2};
    sem_init(&of->happened, 0, 0);
    pthread_t thread;
    bool is_watched = pthread_create(&thread, NULL, await_event, of) == 0, is_interrupted = false;
    if (is_watched)
        pthread_detach(thread);
    else
        of->holders = 1;
    while (is_watched && !is_interrupted && !WITHOUT_GIL(happens_before_next_check(of)))
        is_interrupted = PyErr_CheckSignals() != 0;
    let_go(of);
    return is_interrupted;
}

bool await_queue(hd_queue *queue) {
    hd_event *event = NULL;
    // A failure to record is the queue's error, which the wait gives.
    if (!is_cpu(queue) && WITHOUT_GIL(hd_event_record(queue, &event)) == HD_OK &&
        is_interrupted_before(event, hd_queue_device(queue)->is_gpu ? GPU_SPIN_NS : CPU_SPIN_NS))
        return false;
    return check_status(WITHOUT_GIL(hd_wait(queue)));
}
