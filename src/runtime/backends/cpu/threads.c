// The caller offers a job in one word that all workers watch, and starts on it too. Each part of the job goes to
// whoever claims it, so a worker that is asleep or descheduled delays nothing.
//
// A small job's time is that of the cache lines that pass between cores. So the caller writes to no worker's line, and
// nobody looks at another's share until that is overdue.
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
    MOST_PARTS = 16,          // of a share
    HELP_AFTER_NS = 5000,     // a part that changes hands takes its data to another core's cache, and next time back
    YIELD_AFTER_NS = 20000,   // from then on a waiter lets others have its core
    SLEEP_AFTER_NS = 2000000, // so that waking the workers costs a few percent of the host's work between launches
    CACHE_LINE_PAIR = 128,    // prefetchers fetch lines in pairs
};

// All that a worker may know of a job before it has claimed a part. Until then the job may end, and another begin.
typedef struct {
    uint64_t number : 47;
    uint64_t threads : 11; // 0 once all is claimed
    uint64_t parts : 5;    // of each share
    uint64_t is_placed : 1;
} offer;
_Static_assert(sizeof(offer) == sizeof(uint64_t) && HD_MAX_THREADS < 1 << 11 && MOST_PARTS < 1 << 5,
               "one word holds it");

enum { IDLE, ASLEEP, RUNNING, AWAITED };

typedef struct {
    _Alignas(CACHE_LINE_PAIR) _Atomic uint32_t state;
    _Atomic uint64_t next; // part of this thread's share. It counts on through all jobs, so nobody need reset it
} seat;

static struct {
    _Alignas(CACHE_LINE_PAIR) _Atomic offer current;
    void (*run)(const void *context, uint64_t begin, uint64_t end);
    const void *context;
    uint64_t count, grain;
    uint64_t share, longer_shares; // in grains; so many have one more
    uint64_t part;                 // in items

    _Alignas(CACHE_LINE_PAIR) pthread_mutex_t lock; // one job at a time
    unsigned started;                               // workers; seat 0 is the caller's
    unsigned threads, place_count;
    const cpu_set_t *places;
    uint64_t jobs;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static seat seats[HD_MAX_THREADS];

static void sleep_while(seat *at, uint32_t state) {
    while (at->state == state) syscall(SYS_futex, &at->state, FUTEX_WAIT_PRIVATE, state, NULL);
}

static void wake(seat *at) { syscall(SYS_futex, &at->state, FUTEX_WAKE_PRIVATE, 1); }

static bool change(seat *at, uint32_t from, uint32_t to) {
    return atomic_compare_exchange_strong(&at->state, &from, to);
}

typedef struct {
    unsigned spins;
    int64_t start_ns;
} waiting;

// One turn of a wait. False once that has lasted for the limit.
static bool spin(waiting *wait, int64_t limit_ns) {
    hd_processor_relax();
    if (wait->spins++ % 8) return true;
    int64_t now = hd_now_ns();
    if (!wait->start_ns) wait->start_ns = now;
    if (now - wait->start_ns > YIELD_AFTER_NS && wait->spins % 32 == 1) sched_yield();
    return now - wait->start_ns < limit_ns;
}

static uint64_t first_part(offer job) { return (uint64_t)job.number * MOST_PARTS; }
static bool has_parts(const seat *at, offer job) { return at->next < first_part(job) + job.parts; }

static uint64_t share_start(unsigned thread) {
    return hd_min((thread * pool.share + hd_min(thread, pool.longer_shares)) * pool.grain, pool.count);
}

static void drain(unsigned thread, offer job) {
    _Atomic uint64_t *next = &seats[thread].next;
    for (uint64_t seen = *next, part; (part = hd_max(seen, first_part(job)) - first_part(job)) < job.parts;) {
        if (!atomic_compare_exchange_weak(next, &seen, first_part(job) + part + 1)) continue;
        uint64_t begin = share_start(thread) + part * pool.part, end = share_start(thread + 1);
        if (begin < end) pool.run(pool.context, begin, hd_min(begin + pool.part, end));
        seen = *next;
    }
}

// Of `count` shares, from the worker's own on.
static void work(unsigned thread, offer job, unsigned count) {
    seats[thread].state = RUNNING;
    for (unsigned step = 0; step < count; step++) drain((thread + step) % job.threads, job);
    if (atomic_exchange(&seats[thread].state, IDLE) == AWAITED) wake(&seats[thread]);
}

static bool is_new(offer job, unsigned thread, offer last) { return job.number != last.number && thread < job.threads; }

static offer await_offer(unsigned thread, offer last) {
    seat *own = &seats[thread];
    for (waiting wait = {0};;) {
        offer job = pool.current;
        if (is_new(job, thread, last)) return job;
        if (spin(&wait, SLEEP_AFTER_NS)) continue;
        own->state = ASLEEP;
        if (is_new(pool.current, thread, last)) own->state = IDLE; // the caller may have looked a moment too early
        sleep_while(own, ASLEEP);
        wait = (waiting){0};
    }
}

static bool stays_open(offer job) {
    for (waiting wait = {0}; spin(&wait, HELP_AFTER_NS);) {
        offer now = pool.current;
        if (now.number != job.number || !now.threads) return false;
    }
    return true;
}

static void *serve(void *argument) {
    unsigned thread = (unsigned)((seat *)argument - seats);
    pthread_setname_np(pthread_self(), "heddle-worker");
    if (pool.place_count)
        sched_setaffinity(0, sizeof(cpu_set_t), &pool.places[thread * pool.place_count / pool.threads]);
    hd_processor_enter_kernel();
    for (offer job = {0};;) {
        job = await_offer(thread, job);
        work(thread, job, 1);
        if (!job.is_placed && stays_open(job)) work(thread, job, job.threads);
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

static offer make_offer(const hd_job *job) {
    unsigned threads = start_workers(job->threads);
    uint64_t grains = hd_divide_up(job->count, job->grain), longest = hd_divide_up(grains, threads);
    uint64_t part = hd_max(hd_divide_up(longest, MOST_PARTS), 1);
    offer made = {++pool.jobs, threads, hd_divide_up(longest, part), job->is_placed};
    pool.run = job->run, pool.context = job->context;
    pool.count = job->count, pool.grain = job->grain;
    pool.share = grains / threads, pool.longer_shares = grains % threads;
    pool.part = part * job->grain;
    pool.current = made;
    for (seat *each = seats + 1; each < seats + threads; each++)
        if (each->state == ASLEEP && change(each, ASLEEP, IDLE)) wake(each);
    return made;
}

static void await_worker(seat *at) {
    for (waiting wait = {0}; at->state == RUNNING;)
        if (!spin(&wait, SLEEP_AFTER_NS) && change(at, RUNNING, AWAITED)) break;
    sleep_while(at, AWAITED);
}

// By now a worker that has a core has begun.
static void drain_overdue_shares(offer job) {
    waiting wait = {0};
    bool is_patient = true;
    for (unsigned thread = 1; thread < job.threads; thread++) __builtin_prefetch(&seats[thread]);
    for (unsigned thread = 1; thread < job.threads; thread++) {
        while (is_patient && (job.is_placed || seats[thread].state == RUNNING) && has_parts(&seats[thread], job))
            is_patient = spin(&wait, job.is_placed ? INT64_MAX : HELP_AFTER_NS);
        drain(thread, job);
    }
}

// A worker is RUNNING before it claims a part. So once all are claimed, the job ends when no worker is.
static void run_together(const hd_job *given) {
    pthread_mutex_lock(&pool.lock);
    offer job = make_offer(given);
    drain(0, job);
    drain_overdue_shares(job);
    atomic_store_explicit(&pool.current, (offer){.number = job.number}, memory_order_release);
    for (unsigned thread = 1; thread < job.threads; thread++) await_worker(&seats[thread]);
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
    pool.current = (offer){0};
    pool.started = 0;
}
