// The start and end of every call: the lock, fork(), and failures that a test has planned.
#include "stand_in.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

int gpu_count;
_Thread_local int last_failure;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;

const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }

static const char *documented_name(const char *function) {
#define NAMES(slot, cuda, suffix, hip, is_required, parameters) {"twin_" #slot, VENDORS_NAME(cuda, "", hip)},
    static const char *const names[][2] = {HD_TWIN_FUNCTIONS(NAMES)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(function, names[i][0]) == 0) return names[i][1];
    return function;
}

static int planned_failure(const char *function) {
    static long matches;
    const char *plan = getenv("STAND_IN_FAIL");
    if (!plan) return 0;
    const char *call = documented_name(function);
    size_t length = strcspn(plan, ":");
    if (strncmp(plan, "any:", 4) != 0 && (length != strlen(call) || strncmp(plan, call, length) != 0)) return 0;
    char *end;
    int result = (int)strtol(plan + length + 1, &end, 10);
    if (*end && strtol(end + 1, NULL, 10) != ++matches) return 0;
    LOG("failing %s\n", call);
    return result;
}

static long live_objects, excused_objects;

static bool is_one_of(const char *function, const char *names) {
    const char *found = strstr(names, function);
    return found && found[strlen(function)] == ' ';
}

// A release counts even if it fails. So may a failure to make the GPU current, which comes before each.
static void count_objects(const char *function, bool fails) {
    if (is_one_of(function, "twin_allocate twin_allocate_managed twin_allocate_host twin_pin twin_create_stream "
                            "twin_create_event twin_create_graph twin_instantiate_graph "))
        live_objects += !fails;
    if (is_one_of(function, "twin_release twin_release_host twin_unpin twin_destroy_stream twin_destroy_event "
                            "twin_destroy_graph twin_destroy_executable "))
        live_objects--;
    if (is_one_of(function, "cuCtxPushCurrent hipGetDevice hipSetDevice ")) excused_objects += fails;
}

__attribute__((destructor)) static void report_objects(void) {
    if (live_objects > excused_objects) LOG("%ld objects were never released\n", live_objects);
}

int begin_call(const char *function, bool needs_gpu) {
    pthread_mutex_lock(&lock);
    if (owner != getpid()) return NOT_INITIALIZED;
    int planned = planned_failure(function);
    count_objects(function, planned);
    return !planned && needs_gpu && current_gpu() == NO_GPU ? INVALID_CONTEXT : planned;
}

void end_call(const int *failure) {
    (void)failure;
    pthread_mutex_unlock(&lock);
}

int twin_init(unsigned flags) {
    if (!owner) owner = getpid();
    ENTER();
    LOG("init\n");
    gpu_count = read_gpus();
    if (flags) return refuse(INVALID_VALUE);
    return gpu_count ? 0 : refuse(HD_TWIN_NO_DEVICE);
}

int twin_count_devices(int *count) { ANSWER(count, gpu_count); }
int twin_get_device(int *device, int ordinal) { ANSWER(device, ordinal); }
int twin_get_memory(size_t *bytes, int device) { ANSWER(bytes, device < gpu_count ? MEMORY_BYTES : 0); }

int twin_get_name(char *name, int capacity, int device) {
    ENTER();
    snprintf(name, (size_t)capacity, "Stand-in \"GPU\" %d", device);
    return 0;
}
