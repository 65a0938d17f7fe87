// Programs to trace. usage: trace_scenarios SCENARIO [WORD]
#include <heddle.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 1000, BYTES = ITEMS * sizeof(float) };

typedef struct {
    char bytes[40];
} large;

HD_KERNEL static void scale(float *x, float factor) { x[hd_global_id(0)] *= factor; }
HD_KERNEL static void rows(float *x, int row, unsigned char step, large unused) {
    x[hd_global_id(1) * (size_t)abs(row) + hd_global_id(0)] += (float)(step + unused.bytes[0]);
}
HD_KERNEL static void tiles(float *x) { x[hd_global_id(0)] += (float)hd_local_id(0); }
HD_KERNEL static void total(const float *x, HD_SUM(float) sum) { *sum += x[hd_global_id(0)]; }
HD_KERNEL static void replayed(float *x) { x[hd_global_id(0)] += 1; }
HD_KERNEL static void spin(float *x, long turns) {
    for (long i = 0; i < turns; i++) *x = *x * 0.5F + 1;
}

static hd_queue *q;
static float *x;

static void start(void) {
    hd_check(hd_queue_create(&q, NULL));
    x = hd_alloc(q, HD_DEVICE, BYTES);
}

static void finish(void) {
    hd_check(hd_wait(q));
    hd_free(q, x);
    hd_queue_destroy(q);
}

static void launch_scale(long times) {
    while (times--) hd_check(hd_launch(q, hd_range(ITEMS), scale, x, 1.5F));
}

static void replay_twice(void) {
    hd_graph *graph;
    hd_check(hd_record_begin(q));
    for (int i = 0; i < 2; i++) hd_launch(q, hd_range(ITEMS), replayed, x);
    hd_check(hd_record_end(q, &graph));
    for (int i = 0; i < 2; i++) hd_check(hd_graph_launch(q, graph));
    hd_graph_destroy(graph);
}

static void do_work(void) {
    start();
    hd_check(hd_set_label(x, "input"));
    float *sum = hd_alloc(q, HD_SHARED, sizeof *sum), *pinned = hd_alloc(q, HD_HOST, BYTES), plain[ITEMS / 2];
    memset(pinned, 0, BYTES);
    hd_region_begin("outer");
    hd_check(hd_copy(q, x, pinned, BYTES));
    hd_region_begin("inner");
    launch_scale(3);
    hd_region_end();
    hd_launch(q, hd_range(10, 20), rows, x, -10, 200, (large){0});
    hd_launch(q, hd_grid(hd_range(4), hd_range(64)), tiles, x);
    hd_launch(q, hd_range(ITEMS), total, x, sum);
    replay_twice();
    hd_check(hd_copy(q, plain, x, sizeof plain));
    hd_check(hd_wait(q));
    hd_region_end();
    hd_free(q, sum);
    hd_free(q, pinned);
    finish();
}

// Prints the kernel's microseconds by the program's own events.
static void time_kernel(long turns) {
    start();
    hd_event *before, *after;
    double seconds;
    hd_launch(q, hd_range(1), spin, x, turns);
    hd_check(hd_event_record(q, &before));
    hd_launch(q, hd_range(1), spin, x, turns);
    hd_check(hd_event_record(q, &after));
    hd_check(hd_event_elapsed(before, after, &seconds));
    printf("%.3f\n", seconds * 1e6);
    hd_event_destroy(before);
    hd_event_destroy(after);
    finish();
}

static void *work_on_own_queue(void *unused) {
    hd_queue *own;
    hd_check(hd_queue_create(&own, NULL));
    float *y = hd_alloc(own, HD_DEVICE, sizeof *y);
    for (int i = 0; i < 100; i++) {
        hd_launch(own, hd_range(1), replayed, y);
        launch_scale(1);
    }
    hd_free(own, y);
    hd_queue_destroy(own);
    return unused;
}

static void use_threads(void) {
    start();
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, work_on_own_queue, NULL);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    finish();
}

static void fork_in_region(void) {
    start();
    hd_region_begin("around the fork");
    launch_scale(1);
    pid_t child = fork();
    launch_scale(child ? 1 : 5);
    hd_region_end();
    finish();
    if (child) waitpid(child, NULL, 0);
}

static void use_name(const char *name) {
    start();
    hd_region_begin(name);
    hd_set_label(x, name);
    hd_region_end();
    finish();
}

static void stop_short(int signal) {
    start();
    launch_scale(3);
    hd_check(hd_wait(q));
    hd_region_begin("doomed");
    puts("ready");
    fflush(stdout);
    if (signal) raise(signal);
    pause();
}

static void make_mistakes(void) {
    start();
    printf("%s ", hd_status_name(hd_region_end()));
    printf("%s ", hd_status_name(hd_region_begin(NULL)));
    printf("%s ", hd_status_name(hd_region_end()));
    printf("%s\n", hd_status_name(hd_launch(q, hd_range(5), tiles, x)));
    hd_wait(q);
    launch_scale(1);
    finish();
    puts(hd_last_error());
}

static void open_regions(long count, bool ends_them) {
    for (long i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "step %ld", i);
        hd_region_begin(name);
        if (ends_them) hd_region_end();
    }
}

int main(int argc, char **argv) {
    const char *scenario = argc > 1 ? argv[1] : "", *word = argc > 2 ? argv[2] : "";
    long number = strtol(word, NULL, 10);
    if (strcmp(scenario, "work") == 0) do_work();
    if (strcmp(scenario, "time") == 0) time_kernel(number);
    if (strcmp(scenario, "launches") == 0) start(), launch_scale(number), finish();
    if (strcmp(scenario, "unwaited") == 0) start(), launch_scale(2);
    if (strcmp(scenario, "fill") == 0) start(), hd_check(hd_fill(q, x, 1, ITEMS)), finish();
    if (strcmp(scenario, "threads") == 0) use_threads();
    if (strcmp(scenario, "fork") == 0) fork_in_region();
    if (strcmp(scenario, "name") == 0) use_name(word);
    if (strcmp(scenario, "stop") == 0) stop_short((int)number);
    if (strcmp(scenario, "mistakes") == 0) make_mistakes();
    if (strcmp(scenario, "regions") == 0) open_regions(number, true);
    if (strcmp(scenario, "unended") == 0) open_regions(number, false);
    return 0;
}
