// The caller offers a job to each worker and starts on it too. When no part is left, it withdraws the offers that
// nobody took, so a worker that is asleep or descheduled delays nothing.
#include "runtime/backends/cpu/threads.h"

#include "runtime/arithmetic.h"
#include "runtime/backends/cpu/processor.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PARTS_PER_SHARE = 16,
    YIELD_AFTER_NS = 20000,  // from then on a waiter lets others have its core
    SLEEP_AFTER_NS = 300000, // long enough to bridge the host's work between launches
    CACHE_LINE_PAIR = 128,   // prefetchers fetch lines in pairs
};

enum { IDLE, ASLEEP, OFFERED, RUNNING, AWAITED };

typedef struct {
    _Alignas(CACHE_LINE_PAIR) _Atomic uint32_t state;
    _Atomic uint64_t next; // in this thread's share
    uint64_t end;
} seat;

static struct {
    _Alignas(CACHE_LINE_PAIR) hd_job job;
    uint64_t part;

    _Alignas(CACHE_LINE_PAIR) pthread_mutex_t lock; // one job at a time
    unsigned started;                               // workers; seat 0 is the caller's
    unsigned threads, place_count;
    const cpu_set_t *places;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static seat seats[HD_MAX_THREADS];

static void sleep_while(seat *at, uint32_t state) { syscall(SYS_futex, &at->state, FUTEX_WAIT_PRIVATE, state, NULL); }
static void wake(seat *at) { syscall(SYS_futex, &at->state, FUTEX_WAKE_PRIVATE, 1); }

static bool change(seat *at, uint32_t from, uint32_t to) {
    return atomic_compare_exchange_strong(&at->state, &from, to);
}

// Spins while the seat is in `state`, and in the end sleeps as `sleeping`.
static void wait_for_change(seat *at, uint32_t state, uint32_t sleeping) {
    int64_t start = 0;
    for (unsigned spins = 1; at->state == state; spins++) {
        hd_processor_relax();
        if (spins % 32) continue;
        int64_t now = hd_now_ns();
        if (!start) start = now;
        if (now - start > SLEEP_AFTER_NS && change(at, state, sleeping)) break;
        if (now - start > YIELD_AFTER_NS) sched_yield();
    }
    while (at->state == sleeping) sleep_while(at, sleeping);
}

static void drain(seat *share) {
    while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
        uint64_t begin = atomic_fetch_add_explicit(&share->next, pool.part, memory_order_relaxed);
        if (begin < share->end) pool.job.run(pool.job.context, begin, hd_min(begin + pool.part, share->end));
    }
}

static void work(unsigned thread) {
    unsigned shares = pool.job.is_placed ? 1 : pool.job.threads;
    for (unsigned step = 0; step < shares; step++) drain(&seats[(thread + step) % pool.job.threads]);
}

static void *serve(void *argument) {
    seat *own = argument;
    unsigned thread = (unsigned)(own - seats);
    pthread_setname_np(pthread_self(), "heddle-worker");
    if (pool.place_count)
        sched_setaffinity(0, sizeof(cpu_set_t), &pool.places[thread * pool.place_count / pool.threads]);
    hd_processor_enter_kernel();
    for (;;) {
        wait_for_change(own, IDLE, ASLEEP);
        if (!change(own, OFFERED, RUNNING)) continue;
        work(thread);
        if (atomic_exchange(&own->state, IDLE) == AWAITED) wake(own);
    }
    return NULL;
}

// Gives how many threads there are, which is fewer than wanted if the system refuses more.
static unsigned start_workers(unsigned wanted) {
    if (pool.started + 1 >= wanted) return wanted;

    // The program's signals are for its own threads. Faults must still reach its handlers.
    sigset_t blocked, saved;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    for (pthread_t worker; pool.started + 1 < wanted; pool.started++) {
        if (pthread_create(&worker, NULL, serve, &seats[pool.started + 1]) != 0) break;
        pthread_detach(worker);
    }
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return pool.started + 1;
}

static void divide(const hd_job *job) {
    uint64_t grains = hd_divide_up(job->count, job->grain), each = grains / job->threads, extra = grains % job->threads;
    pool.part = hd_divide_up(each + 1, PARTS_PER_SHARE) * job->grain;
    uint64_t begin = 0;
    for (unsigned thread = 0; thread < job->threads; thread++) {
        atomic_store_explicit(&seats[thread].next, begin, memory_order_relaxed);
        begin = hd_min(job->count, begin + (each + (thread < extra)) * job->grain);
        seats[thread].end = begin;
    }
}

static void collect(seat *worker) {
    if (pool.job.is_placed) {
        while (worker->state == OFFERED) sched_yield();
    } else if (worker->state == OFFERED && change(worker, OFFERED, IDLE)) {
        return;
    }
    wait_for_change(worker, RUNNING, AWAITED);
}

static void run_together(const hd_job *job) {
    pthread_mutex_lock(&pool.lock);
    pool.job = *job;
    pool.job.threads = start_workers(job->threads);
    divide(&pool.job);
    for (unsigned thread = 1; thread < pool.job.threads; thread++)
        if (atomic_exchange(&seats[thread].state, OFFERED) == ASLEEP) wake(&seats[thread]);
    work(0);
    for (unsigned thread = 1; thread < pool.job.threads; thread++) collect(&seats[thread]);
    pthread_mutex_unlock(&pool.lock);
}

void hd_threads_run(const hd_job *job) {
    unsigned saved_mode = hd_processor_enter_kernel();
    if (job->threads > 1)
        run_together(job);
    else
        job->run(job->context, 0, job->count);
    hd_processor_leave_kernel(saved_mode);
}

void hd_threads_configure(unsigned threads, const cpu_set_t *places, unsigned place_count) {
    pool.threads = threads;
    pool.places = places;
    pool.place_count = place_count;
}

void hd_threads_after_fork(void) {
    pthread_mutex_init(&pool.lock, NULL);
    for (unsigned thread = 0; thread <= pool.started; thread++) seats[thread].state = IDLE;
    pool.started = 0;
}
