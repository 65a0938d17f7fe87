// The CPU back end's view of the machine, on made-up trees, and its threads.
#include "../testing.h"

#include "runtime/backends/cpu/bands.h"
#include "runtime/backends/cpu/threads.h"
#include "runtime/backends/cpu/topology.h"
#include "runtime/ranks.h"

#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[64];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

__attribute__((destructor)) static void remove_tree(void) {
    if (*root) nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void new_tree(void) {
    remove_tree();
    snprintf(root, sizeof root, "topology-XXXXXX");
    assert_non_null(mkdtemp(root));
}

static void put(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    if (!file) abort();
    fputs(text, file);
    fclose(file);
}

TEST(the_tightest_quota_above_the_process_counts) {
    new_tree();
    assert_int_equal(hd_cgroup_processors(root), 0);
    put("proc/self/cgroup", "0::/jobs/42\n");
    put("sys/fs/cgroup/jobs/42/cpu.max", "max 100000\n");
    assert_int_equal(hd_cgroup_processors(root), 0);
    put("sys/fs/cgroup/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    assert_int_equal(hd_cgroup_processors(root), 3);
}

TEST(the_launcher_is_the_first_ancestor_that_is_no_rank) {
    new_tree();
    put("proc/9/status", "Name:\tapp\nPPid:\t8\n");
    put("proc/8/status", "Name:\twrapper.sh\nPPid:\t7\n");
    put("proc/8/environ", "RANK=1");
    put("proc/7/environ", "RANKS=4");
    assert_int_equal(hd_ancestor_without(root, 9, "RANK"), 7);
    assert_int_equal(hd_ancestor_without(root, 7, "RANK"), 0);
}

TEST(evenly_bound_ranks_fill_the_processors_once) {
    for (unsigned all = 1; all <= 128; all++)
        for (unsigned own = 1; own <= all; own++)
            for (unsigned each = 1; each <= own && all % own == 0; each++)
                assert_int_equal(hd_ranks_sharing(each * (all / own), own, all), each);
    assert_int_equal(hd_ranks_sharing(3, 16, 32), 2);
    assert_int_equal(hd_ranks_sharing(1, 4, 64), 1);
    assert_int_equal(hd_ranks_sharing(4, 16, 0), 4);
}

TEST(first_version_quotas_count_too) {
    new_tree();
    put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(hd_cgroup_processors(root), 0);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(hd_cgroup_processors(root), 1);
}

TEST(nodes_and_caches_follow_the_mask) {
    new_tree();
    cpu_set_t allowed, nodes[HD_MAX_NODES];
    CPU_ZERO(&allowed);
    for (int cpu = 1; cpu <= 4; cpu++) CPU_SET(cpu, &allowed);
    put("sys/devices/system/node/online", "0,2-3\n");
    put("sys/devices/system/node/node0/cpulist", "0-2,8\n");
    put("sys/devices/system/node/node2/cpulist", "6-7\n");
    put("sys/devices/system/node/node3/cpulist", "3-5\n");
    assert_int_equal(hd_memory_nodes(root, &allowed, nodes), 2);
    assert_true(CPU_COUNT(&nodes[0]) == 2 && CPU_ISSET(1, &nodes[0]) && CPU_COUNT(&nodes[1]) == 2 &&
                CPU_ISSET(4, &nodes[1]));

    put("sys/devices/system/cpu/cpu1/cache/index3/size", "32768K\n");
    put("sys/devices/system/cpu/cpu1/cache/index3/shared_cpu_list", "0-2\n");
    put("sys/devices/system/cpu/cpu2/cache/index3/size", "32768K\n");
    put("sys/devices/system/cpu/cpu3/cache/index2/size", "1024K\n");
    assert_int_equal(hd_cache_bytes(root, &allowed), 33 << 20);
}

enum { THREADS = 5, MOST_ITEMS = 5000 };

static struct {
    int visits;
    pthread_t thread;
} items[MOST_ITEMS];

static void visit(const void *grain, uint64_t begin, uint64_t end) {
    for (uint64_t i = begin; i < end; i++) {
        items[i].visits += begin % *(const uint64_t *)grain ? 100 : 1;
        items[i].thread = pthread_self();
    }
}

static void run(uint64_t count, uint64_t grain, unsigned threads, bool is_placed) {
    memset(items, 0, sizeof items);
    hd_threads_run(&(hd_job){visit, &grain, count, grain, threads, is_placed});
    for (size_t i = 0; i < MOST_ITEMS; i++) assert_int_equal(items[i].visits, i < count);
}

TEST(a_job_visits_each_item_once) {
    for (int round = 0; round < 500; round++)
        run(1 + random_below(PICK(8, MOST_ITEMS)), PICK(1, 7, 64), 1 + random_below(THREADS), random_below(8) == 0);
}

TEST(bands_hold_each_item_once_however_the_range_is_cut) {
    for (int round = 0; round < 30; round++) {
        uint64_t size[3] = {1 + random_below(PICK(3, 300, 3000)), 0, 1 + random_below(70)};
        size[1] = 1 + random_below(40000) / size[0];
        uint64_t count = size[0] * size[1] * size[2];
        char *visits = calloc(count, 1);
        for (uint64_t place = 0; place < count;) {
            hd_item_run run = hd_run_in_bands(size, place, hd_min(count, place + 1 + random_below(50000)));
            assert_true(run.begin < run.end && run.end <= count && !memchr(visits + run.begin, 1, run.end - run.begin));
            memset(visits + run.begin, 1, run.end - run.begin);
            place += run.end - run.begin;
        }
        assert_null(memchr(visits, 0, count));
        free(visits);
    }
    assert_int_equal(hd_run_in_bands((uint64_t[]){512, 512, 2}, HD_BAND_ITEMS, UINT32_MAX).begin, 512 * 512);
}

TEST(a_placed_job_gives_each_thread_its_own_share) {
    run(MOST_ITEMS, 1, THREADS, true);
    assert_true(pthread_equal(items[0].thread, pthread_self()));
    for (size_t i = 1; i < MOST_ITEMS; i++)
        assert_int_equal(!pthread_equal(items[i].thread, items[i - 1].thread), i % (MOST_ITEMS / THREADS) == 0);
}

TEST(no_worker_sleeps_through_its_offer) {
    for (int round = 0; round < 100; round++) {
        usleep(1800 + random_below(400)); // about when the workers go to sleep
        run(MOST_ITEMS, 1, 2 + random_below(THREADS - 1), true);
    }
}

enum { SHARE_ITEMS = 8 };
static _Atomic unsigned finished;

static void finish_last(const void *slow_item, uint64_t begin, uint64_t end) {
    while (begin == *(const uint64_t *)slow_item && finished < THREADS * SHARE_ITEMS - 1) sched_yield();
    finished += (unsigned)(end - begin);
}

TEST(the_share_of_a_thread_that_is_held_up_goes_to_the_others) {
    for (uint64_t slow_item = 0; slow_item < (uint64_t)THREADS * SHARE_ITEMS; slow_item++) {
        finished = 0;
        hd_threads_run(&(hd_job){finish_last, &slow_item, (uint64_t)THREADS * SHARE_ITEMS, 1, THREADS, false});
        assert_int_equal(finished, THREADS * SHARE_ITEMS);
    }
}
