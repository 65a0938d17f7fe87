// Programs that end in unusual ways after a kernel has failed. See lifetime.sh.
#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <heddle.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static hd_queue *queue;
static const char *plugin_path;

HD_KERNEL void complain(int value) {
    printf("the value is %d\n", value);
    assert(value < 0);
}

HD_KERNEL void store(int *where) { *where = 1; }

static void leave_main(void) { hd_check(hd_launch(queue, hd_range(1), complain, 7)); }

static void *call_exit(void *unused) {
    (void)unused;
    exit(0);
}

static void exit_from_thread(void) {
    leave_main();
    pthread_t thread;
    pthread_create(&thread, NULL, call_exit, NULL);
    pthread_join(thread, NULL);
}

static void exit_at_once(void) {
    leave_main();
    hd_wait(queue);
    _exit(0);
}

static void fork_and_exit(void) {
    leave_main();
    if (!fork()) exit(0);
    wait(NULL);
}

static void fault_afterwards(void) {
    leave_main();
    hd_launch(queue, hd_range(1), store, (int *)8);
    hd_check(hd_wait(queue));
}

static void close_plugin(void) {
    void *plugin = dlopen(plugin_path, RTLD_NOW);
    hd_check(((hd_status (*)(hd_queue *))dlsym(plugin, "queue_failure"))(queue));
    dlclose(plugin);
    hd_check(hd_wait(queue));
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"leave_main", leave_main},       {"exit_from_thread", exit_from_thread}, {"exit_at_once", exit_at_once},
        {"fork_and_exit", fork_and_exit}, {"fault_afterwards", fault_afterwards}, {"close_plugin", close_plugin}};
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        plugin_path = argv[2];
        hd_check(hd_queue_create(&queue, NULL));
        scenarios[i].run();
        return 0;
    }
    return 2;
}
