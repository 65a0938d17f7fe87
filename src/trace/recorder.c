// The subscriber of `heddle trace`. It writes each event to its process's spool.
#include "trace/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// The first is small, since a build may start thousands of processes.
enum { FIRST_WINDOW_BYTES = 64 << 10, WINDOW_BYTES = 1 << 20 };

// It keeps no descriptor, which the program might close or reuse.
typedef struct {
    char path[PATH_MAX];
    hd_spool_header *header;
    hd_spool_context context;
    unsigned char *window, *next;
    size_t window_bytes;
    off_t window_start;
    bool has_failed;
} spool;

static char folder[PATH_MAX - 16];
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static spool own;

// The blocks are claimed first: on a full disk, a store to a hole would kill the program. So would passing its limit.
static void *map_part(int file, off_t start, size_t bytes) {
    struct rlimit limit;
    bool is_allowed = getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)start + bytes <= limit.rlim_cur;
    do errno = is_allowed ? posix_fallocate(file, start, (off_t)bytes) : EFBIG;
    while (errno == EINTR);
    void *part = errno ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, start);
    return part == MAP_FAILED ? NULL : part;
}

static bool create_spool(void) {
    snprintf(own.path, sizeof own.path, "%s/XXXXXX", folder);
    int file = mkostemp(own.path, O_CLOEXEC);
    if (file >= 0) own.header = map_part(file, 0, HD_SPOOL_HEADER_BYTES);
    // Without the folder, the trace has ended and this process has outlived it.
    if (!own.header && errno != ENOENT)
        fprintf(stderr,
                "heddle trace: process %d is left out: cannot write in %s (%s); set TMPDIR to a folder with room\n",
                getpid(), folder, strerror(errno));
    if (file >= 0) close(file);
    if (!own.header) return false;
    own.header->pid = getpid();
    own.header->rank = hd_mpi_rank();
    snprintf(own.header->program, sizeof own.header->program, "%s", program_invocation_short_name);
    own.header->end = HD_SPOOL_HEADER_BYTES;
    return true;
}

static bool move_window(void) {
    off_t end = (off_t)own.header->end, start = end - end % sysconf(_SC_PAGESIZE);
    size_t bytes = (size_t)(end - start) + (own.window ? WINDOW_BYTES : FIRST_WINDOW_BYTES);
    int file = open(own.path, O_RDWR | O_CLOEXEC);
    unsigned char *window = file < 0 ? NULL : map_part(file, start, bytes);
    if (!window) own.header->error = errno;
    if (file >= 0) close(file);
    if (!window) return false;
    if (own.window) munmap(own.window, own.window_bytes);
    own.window = window;
    own.window_bytes = bytes;
    own.window_start = start;
    own.next = window + (end - start);
    return true;
}

// After one drop nothing more is written, so that no span loses its beginning.
static bool make_room(void) {
    if (own.has_failed) return false;
    if (own.window && own.next + HD_LONGEST_RECORD <= own.window + own.window_bytes) return true;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    own.has_failed = !(own.header || create_spool()) || !move_window();
    pthread_setcancelstate(cancellation, NULL);
    return !own.has_failed;
}

static void record(const hd_trace_event *event, void *unused) {
    (void)unused;
    pthread_mutex_lock(&lock);
    if (make_room()) {
        own.next = hd_spool_encode(&own.context, event, own.next);
        own.header->events++;
        atomic_store_explicit(&own.header->end, own.window_start + (own.next - own.window), memory_order_release);
    } else if (own.header) {
        own.header->dropped++;
    }
    pthread_mutex_unlock(&lock);
}

// The parent's mappings stay, since another thread may have been moving them.
static void start_afresh(void) {
    lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    own = (spool){0};
}

bool hd_subscribe(unsigned version, hd_subscriber *subscriber) {
    const char *given = getenv(HD_SPOOL_FOLDER_VARIABLE);
    if (version < HD_TRACE_VERSION || !given) return false;
    snprintf(folder, sizeof folder, "%s", given);
    pthread_atfork(NULL, NULL, start_afresh);
    subscriber->on_event = record;
    subscriber->wants_details = getenv(HD_SPOOL_DETAILS_VARIABLE);
    return true;
}
