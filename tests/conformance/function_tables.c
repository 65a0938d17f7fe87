// Calls through const tables of functions.
#include "same_as_host.h"

typedef int64_t step(int64_t);

static int64_t increment(int64_t x) { return x + 1; }
static int64_t square(int64_t x) { return x % 1000 * (x % 1000); }
__attribute__((noinline)) static int64_t negate(int64_t x) { return -x; }
static int64_t absolute(int64_t x) { return labs(x); }

static step *const steps[] = {increment, square, NULL, negate, absolute, increment};
enum { STEP_COUNT = sizeof steps / sizeof *steps };

static int64_t random_programs(size_t i) {
    int64_t value = (int64_t)i;
    for (unsigned k = 0; k < i % 9; k++) {
        step *next = steps[awkward_bits(i, k) % STEP_COUNT];
        value = next ? next(value) : value + 100L * (next == steps[k % STEP_COUNT]);
        value += 1000L * (next == increment);
    }
    return value;
}
SAME_AS_HOST(random_programs)

static int64_t walk(step *const *from, step *const *end, int64_t value) {
    for (; from != end; from++) value = *from ? (*from)(value) : value;
    return value;
}

static int64_t chosen_and_copied_functions(size_t i) {
    step *own[4] = {i % 2 ? square : negate};
    memcpy((void *)(own + 1), (const void *)(steps + i % 3), i % 4 * sizeof *own);
    memmove((void *)own, (void *)(own + 1), i % 2 * sizeof *own);
    long (*const of_library[])(long) = {labs, negate};
    return walk(own, own + 4, (int64_t)i) + walk(steps, steps + i % 7, 3) + of_library[i % 2](-(long)i) +
           (&steps[1 + i % 2])[-1](4);
}
SAME_AS_HOST(chosen_and_copied_functions)

// These have the type of those that they call, and share a helper with their caller. That is no recursion.
static int64_t twice(step *once, int64_t x) { return once(once(x)); }
static int64_t any_step(int64_t x) { return steps[x & 1](x); }
static int64_t plus_two(int64_t x) { return twice(increment, x); }
static int64_t first_of_row(int64_t x);
static const struct {
    step *simple[2], *compound[3];
} levels = {{negate, square}, {any_step, plus_two, first_of_row}};
static int64_t first_of_row(int64_t x) { return levels.simple[x & 1](x); }

static int64_t nested_tables(size_t i) { return twice(levels.compound[i % 3], (int64_t)i); }
SAME_AS_HOST(nested_tables)

typedef struct {
    int64_t parts[5];
} box;
typedef struct {
    float x, y;
} point;
typedef struct shape shape;
typedef struct {
    const char *name;
    int64_t (*side)(const shape *), (*outline)(const shape *);
    box (*grow)(box, point);
    point (*corner)(int);
    void *(*host_only)(size_t);
} operations;
struct shape {
    const operations *of;
    int64_t size;
};

static int64_t long_side(const shape *self) { return 3 * self->size; }
static int64_t short_side(const shape *self) { return self->size; }
static int64_t outline(const shape *self) { return 4 * self->of->side(self); }
static point near(int n) { return (point){1, (float)n}; }
static point far(int n) { return (point){(float)n, 100}; }

static box widen(box in, point by) {
    in.parts[1] += (int64_t)by.x;
    return in;
}

static box heighten(box in, point by) {
    in.parts[4] += (int64_t)by.y;
    return in;
}

static const operations wide = {"wide", long_side, outline, widen, near, malloc};
static const operations tall = {"tall", short_side, outline, heighten, far, malloc};
static const operations *const kinds[2][2] = {{&wide, &tall}, {&tall, &tall}};

static shape make_shape(size_t i) { return (shape){kinds[i % 2][i / 2 % 2], (int64_t)i}; }

static int64_t structs_of_operations(size_t i) {
    shape it = make_shape(i);
    box before = {{1, 2, 3, 4, 5}}, after = it.of->grow(before, it.of->corner((int)i));
    return it.of->outline(&it) + 7 * after.parts[1] + 11 * after.parts[4] + before.parts[1] + before.parts[4] +
           it.of->name[0] + (it.of == &wide);
}
SAME_AS_HOST(structs_of_operations)

typedef struct {
    int64_t *out;
    step *finish;
} job;

static int64_t position(int64_t x) { return x + (int64_t)hd_global_id(0); }

static int64_t from_neighbour(int64_t x) {
    HD_LOCAL int64_t values[8];
    values[hd_local_id(0)] = x;
    hd_barrier();
    return values[7 - hd_local_id(0)];
}

static step *const of_items[] = {position, negate}, *const of_groups[] = {from_neighbour, position};

__attribute__((noinline)) static job make_job(int64_t *out, step *const *table, int which) {
    return (job){out, table[which]};
}

static void run_job(job it) { it.out[hd_global_id(0)] = it.finish(10 * (int64_t)hd_global_id(0)); }

// They share a helper, yet only the second needs groups.
HD_KERNEL static void finish_items(int64_t *out, int which) { run_job(make_job(out, of_items, which)); }
HD_KERNEL static void finish_groups(int64_t *out, int which) { run_job(make_job(out, of_groups, which)); }

TEST(functions_in_tables_have_indices_and_barriers) {
    int64_t (*out)[16] = allocate_zeros(HD_SHARED, 4 * sizeof *out);
    for (int which = 0; which < 2; which++) {
        hd_launch(queue, hd_range(16), finish_items, out[which], which);
        hd_launch(queue, hd_groups(hd_range(16), hd_range(8)), finish_groups, out[2 + which], which);
    }
    assert_ok(hd_wait(queue));
    for (int64_t i = 0; i < 16; i++) {
        assert_int_equal(out[0][i], 11 * i);
        assert_int_equal(out[1][i], -10 * i);
        assert_int_equal(out[2][i], 10 * (i ^ 7));
        assert_int_equal(out[3][i], 11 * i);
    }
}

// NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): that is what is tested
HD_KERNEL static void call_entry(int64_t *out, size_t index) { *out = steps[index](5); }

TEST(a_call_through_null_fails_as_an_assertion) {
    int64_t *out = allocate_zeros(HD_SHARED, sizeof *out);
    hd_launch(queue, hd_range(1), call_entry, out, 2);
    assert_fails(hd_wait(queue), HD_ERROR_ASSERTION, "holds a function");
    assert_int_equal(*out, 0);
    hd_launch(queue, hd_range(1), call_entry, out, 1);
    assert_ok(hd_wait(queue));
    assert_int_equal(*out, 25);
}
