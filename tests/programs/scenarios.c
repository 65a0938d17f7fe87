// Whole-process behaviour, for the test scripts: scenarios NAME [SELECTOR]
#include <dirent.h>
#include <dlfcn.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1 << 20 };

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: expected %s\n", __LINE__, #condition), exit(3)))

HD_KERNEL static void report_architecture(int *values) {
#ifdef HD_ARCH_NVIDIA_GPU
    values[hd_global_id(0)] = HD_ARCH_NVIDIA_GPU;
#elif defined(HD_ARCH_AMD_GPU)
    values[hd_global_id(0)] = HD_ARCH_AMD_GPU;
#else
    values[hd_global_id(0)] = 1;
#endif
}

static const char *selector;
static hd_queue *queue;
static int *values;

static void open_and_launch(const char *device) {
    hd_check(hd_queue_create(&queue, device));
    values = hd_alloc(queue, HD_SHARED, COUNT * sizeof *values);
    hd_check(values ? HD_OK : HD_ERROR_MEMORY);
    hd_launch(queue, hd_range(COUNT), report_architecture, values);
}

static void close_queue(void) {
    hd_free(queue, values);
    hd_queue_destroy(queue);
}

static void launch_on(const char *device) {
    open_and_launch(device);
    EXPECT(hd_can_launch(queue, report_architecture) == (hd_queue_status(queue) == HD_OK) || getenv("STAND_IN_FAIL"));
    hd_check(hd_wait(queue));
    printf("%s ran %d\n", hd_queue_device_id(queue), values[COUNT - 1]);
    fflush(stdout);
    close_queue();
}

static void launch(void) { launch_on(selector); }

static void launch_twice(void) {
    launch();
    launch();
}

static bool has_a_driver(void) {
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) || dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD);
}

static void start_up(void) {
    EXPECT(!has_a_driver());
    launch_on("cpu");
    EXPECT(!has_a_driver());
}

static void leave_work_queued(void) {
    open_and_launch(selector);
    for (int i = 0; i < 200; i++) hd_check(hd_launch(queue, hd_range(COUNT), report_architecture, values));
}

static void leave_error(void) {
    open_and_launch(selector);
    hd_copy(queue, values, NULL, 1);
    close_queue();
}

static void in_child(void) {
    alarm(60);
    hd_launch(queue, hd_range(COUNT), report_architecture, values);
    hd_status status = hd_wait(queue);
    printf("child's old queue: %s %s\n", hd_status_name(status), status == HD_OK ? "" : hd_last_error());
    hd_queue *again;
    printf("child's new queue: %s\n", hd_status_name(hd_queue_create(&again, hd_queue_device_id(queue))));
    hd_queue_destroy(again);
    void *memory = hd_alloc(queue, HD_SHARED, 8);
    EXPECT(!memory == (status != HD_OK));
    hd_free(queue, memory);
    close_queue();
    launch_on("cpu");
    exit(0);
}

static void fork_after_use(void) {
    launch_on("cpu");
    open_and_launch(selector);
    pid_t child = fork();
    if (!child) in_child();
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    hd_check(hd_wait(queue));
    printf("parent goes on with %d\n", values[0] > 0);
    close_queue();
}

// Two launches, a copy through plain memory, and two copies that a native graph can hold.
static hd_graph *record_steps(int *block, int *plain) {
    hd_graph *graph;
    hd_record_begin(queue);
    hd_launch(queue, hd_range(1), report_architecture, block);
    hd_launch(queue, hd_range(1), report_architecture, block + 1);
    hd_copy(queue, plain, block + 1, sizeof *block);
    hd_copy(queue, block + 2, block, sizeof *block);
    hd_copy(queue, block + 3, block + 2, sizeof *block);
    hd_record_end(queue, &graph);
    return graph;
}

static void replay(void) {
    int result = 0;
    open_and_launch(selector);
    hd_graph *graph = record_steps(values, &result);
    for (int i = 0; i < 3; i++) hd_graph_launch(queue, graph);
    hd_check(hd_wait(queue));
    printf("replayed %d\n", result);
    hd_graph_destroy(graph);
    close_queue();
}

static void leave_graph_queued(void) {
    static int result;
    open_and_launch(selector);
    hd_check(hd_graph_launch(queue, record_steps(values, &result)));
    hd_check(hd_record_begin(queue));
}

static void fork_with_graph(void) {
    int result = 0, status;
    open_and_launch(selector);
    hd_graph *graph = record_steps(values, &result);
    hd_graph_launch(queue, graph);
    pid_t child = fork();
    alarm(60);
    if (child) EXPECT(waitpid(child, &status, 0) == child && status == 0);
    result = 0;
    hd_graph_launch(queue, graph);
    const char *outcome = hd_status_name(hd_wait(queue));
    printf("%s: %s, %s\n", child ? "parent" : "child", outcome, result ? "ran" : "did not run");
    hd_graph_destroy(graph);
    close_queue();
}

static void fault(void) {
    hd_check(hd_queue_create(&queue, selector));
    hd_launch(queue, hd_range(1), report_architecture, values); // which is NULL; a sanitizer is slow for each fault
    hd_check(hd_wait(queue));
}

// Gives how many workers there are, and how many of them are not asleep.
static int count_workers(int *awake) {
    int count = *awake = 0;
    DIR *tasks = opendir("/proc/self/task");
    EXPECT(tasks);
    for (const struct dirent *task; (task = readdir(tasks));) {
        char path[300], line[256] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *file = fopen(path, "r");
        if (!file) continue;
        if (fgets(line, sizeof line, file) && strstr(line, "(heddle-worker)")) count++, *awake += !strstr(line, ") S ");
        fclose(file);
    }
    closedir(tasks);
    return count;
}

// A spinning worker would be awake at every look.
static void workers(void) {
    launch_on("cpu");
    int awake = 0, count = 0;
    for (int looks = 0, quiet = 0; quiet < 10; looks++) {
        EXPECT(looks < 3000);
        usleep(10000);
        count = count_workers(&awake);
        quiet = awake ? 0 : quiet + 1;
    }
    printf("%d workers sleep\n", count);
    launch_on("cpu");
}

static void wrap_other_stream(void) {
    hd_queue *wrapper;
    hd_native native;
    hd_check(hd_queue_create(&queue, "cuda:0"));
    hd_check(hd_queue_native(queue, &native));
    hd_check(hd_queue_from_native(&wrapper, selector, native.stream));
}

// From the queue's device to the selector's and back, once by each queue.
static void copy_between_devices(void) {
    enum { ITEMS = 3 << 20 };
    hd_queue *other;
    hd_check(hd_queue_create(&queue, NULL));
    hd_check(hd_queue_create(&other, selector));
    size_t bytes = ITEMS * sizeof(int);
    int *on_host = malloc(bytes), *here = hd_alloc(queue, HD_DEVICE, 2 * bytes),
        *there = hd_alloc(other, HD_DEVICE, bytes);
    for (int turn = 0; turn < 2; turn++) {
        hd_queue *copier = turn ? other : queue;
        for (int i = 0; i < ITEMS; i++) on_host[i] = i + turn;
        hd_copy(copier, here, on_host, bytes);
        hd_copy(copier, there, here, bytes);
        hd_copy(copier, here + ITEMS, there, bytes);
        hd_check(hd_wait(copier));
        memset(on_host, 0, bytes);
        hd_copy(copier, on_host, here + ITEMS, bytes);
        hd_check(hd_wait(copier));
        for (int i = 0; i < ITEMS; i++) EXPECT(on_host[i] == i + turn);
    }
    free(on_host), hd_free(queue, here), hd_free(other, there);
    hd_queue_destroy(queue), hd_queue_destroy(other);
}

// The pool must give up what it holds before it reports that there is no memory.
static void fill_the_device(void) {
    hd_check(hd_queue_create(&queue, selector));
    void *blocks[1024];
    size_t count = 0;
    while (count < 1024 && (blocks[count] = hd_alloc(queue, HD_DEVICE, (size_t)256 << 20))) count++;
    puts(hd_last_error());
    EXPECT(count >= 2 && count < 1024);
    hd_free(queue, blocks[--count]);
    hd_free(queue, blocks[--count]);
    EXPECT((blocks[count++] = hd_alloc(queue, HD_DEVICE, (size_t)400 << 20)));
    while (count) hd_free(queue, blocks[--count]);
    hd_queue_destroy(queue);
}

__attribute__((constructor)) static void before_main(void) {
    if (getenv("LAUNCH_AROUND_MAIN")) launch();
}

__attribute__((destructor)) static void after_main(void) {
    if (getenv("LAUNCH_AROUND_MAIN")) launch_on("cpu");
}

#define SCENARIO(name) {#name, name}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(launch),
                     SCENARIO(launch_twice),
                     SCENARIO(start_up),
                     SCENARIO(leave_work_queued),
                     SCENARIO(leave_error),
                     SCENARIO(fork_after_use),
                     SCENARIO(fault),
                     SCENARIO(workers),
                     SCENARIO(wrap_other_stream),
                     SCENARIO(copy_between_devices),
                     SCENARIO(fill_the_device),
                     SCENARIO(replay),
                     SCENARIO(leave_graph_queued),
                     SCENARIO(fork_with_graph)};
    EXPECT(argc > 1);
    selector = argv[2];
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        return 0;
    }
    return 3;
}
