// generate SEED COUNT...: prints a program of COUNT kernels for each such pair. Each kernel depends on its own seed
// alone: SEED, SEED + 1 and so on. Those from FIRST_FLOW_SEED on are short, and those from FIRST_GROUP_SEED on have
// work-groups.
#include "groups.h"

#include "../subject.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_VALUES = 3, FIRST_FLOW_SEED = 500000, FIRST_GROUP_SEED = 1000000 };

typedef struct {
    bool streams; // it is short, so that targets give it a wide entry point
    bool has_groups;
    const type *elements[ARRAYS], *values[MOST_VALUES];
    unsigned strides[ARRAYS], value_count;
    unsigned boxed; // the array whose pointer comes in a struct, if there is one of that number
} signature;

static bool is_output(unsigned array) { return array >= INPUTS; }

static bool has_short_flow(uint64_t seed) { return seed >= FIRST_FLOW_SEED && seed < FIRST_GROUP_SEED; }

static signature draw_signature(bool streams, bool has_groups) {
    signature drawn = {streams, has_groups, .value_count = below(MOST_VALUES + 1)};
    drawn.boxed = below((size_t)3 * ARRAYS);
    for (unsigned i = 0; i < ARRAYS; i++) {
        drawn.elements[i] = i && one_in(3) ? drawn.elements[i - 1] : any_dense_type();
        drawn.strides[i] = streams && !one_in(8) ? 1 : 1 + below(4);
    }
    for (unsigned i = 0; i < drawn.value_count; i++) drawn.values[i] = any_type();
    return drawn;
}

static void define_table(const type *of) {
    object table = {new_name("table"), of, .length = 2 + below(7)};
    printf("static const %s %s[] = ", of->name, table.text);
    print_initializer(of, table.length, true);
    printf(";\n");
    declare(table);
}

// An item owns `stride` elements of each output. It may read its neighbours' inputs, and the first few.
static void declare_array(const signature *of, unsigned array) {
    unsigned stride = of->strides[array], length = 1 + below(stride);
    unsigned offset = of->streams && !one_in(5) ? 0 : below(4); // packs need the arrays in step
    object own = {text("(array%u + i * %u + %u)", array, stride, offset), of->elements[array], length,
                  .is_writable = is_output(array), .is_output = is_output(array)};
    own.is_write_only = of->streams && is_output(array) && !one_in(4);
    if (!is_output(array) && one_in(of->streams ? 6 : 3)) own.length += 2;
    declare(own);
    if (!is_output(array) && one_in(of->streams ? 8 : 2))
        declare((object){text("array%u", array), own.type, .length = 1 + below(SPARE_ITEMS / 2)});
}

static void print_stream(void) {
    if (one_in(4)) expand("if (x < $n || x + $n >= EXTENT(0)) return;\n", counter_type, 0);
    for (unsigned stores = 1 + below(3); stores--;) {
        object to = element_of(*find_object(WRITES, NULL), false);
        if (one_in(3)) to = scalar_in(to, false);
        if (one_in(10)) expand("if ($c) ", boolean, 1);
        print_store(to, 1 + (int)below(3));
    }
}

static void print_kernel(const signature *of, uint64_t seed) {
    printf("KERNEL static void kernel_%" PRIu64 "(uint64_t *sums, size_t pitch%s", seed,
           of->has_groups ? ", uint32_t zero" : "");
    for (unsigned i = 0; i < ARRAYS; i++) {
        if (i == of->boxed)
            printf(", box boxed");
        else
            printf(", %s%s *array%u", is_output(i) ? "" : "const ", of->elements[i]->name, i);
        if (!of->has_groups || i < ARRAYS - 1) declare_array(of, i); // a group shares the last
    }
    for (unsigned i = 0; i < of->value_count; i++) {
        printf(", %s value%u", of->values[i]->name, i);
        declare((object){text("value%u", i), of->values[i], .is_writable = !of->streams});
    }
    printf(") {\nsize_t x = ITEM(0);\n%s i = (ITEM(2) * EXTENT(1) + ITEM(1)) * pitch + x;\n",
           one_in(4) ? "int" : "size_t");
    if (of->boxed < ARRAYS) printf("%s *array%u = boxed.pointer;\n", of->elements[of->boxed]->name, of->boxed);
    if (has_short_flow(seed)) {
        print_short_flow(of->elements[0], of->strides[0]);
    } else if (of->streams) {
        print_stream();
    } else {
        printf("uint64_t total = 0, *sum = &total;\n");
        if (of->has_groups)
            print_group_body(6 + below(24));
        else
            print_body(4 + below(20), NULL, "sums[i] = total;\n");
    }
    printf("}\n\n");
}

static void print_subject(const signature *of, uint64_t seed) {
    printf("static void run_%" PRIu64 "(const trial *on) {\n", seed);
    if (of->has_groups)
        printf("RUN_GROUPS(on, %s, kernel_%" PRIu64 ", on->arrays[SUMS], on->pitch, 0", launch_bytes(), seed);
    else
        printf("RUN(on, kernel_%" PRIu64 ", on->arrays[SUMS], on->pitch", seed);
    for (unsigned i = 0; i < ARRAYS; i++)
        printf(i == of->boxed ? ", ((box){1, on->arrays[%u]})" : ", on->arrays[%u]", i);
    for (unsigned i = 0; i < of->value_count; i++) {
        printf(", ((%s)", of->values[i]->name);
        print_initializer(of->values[i], 0, true);
        printf(")");
    }
    printf(");\n}\n\nstatic const subject subject_%" PRIu64 " = {%" PRIu64 "U, run_%" PRIu64 ", %d, {", seed, seed,
           seed, of->streams);
    for (unsigned i = 0; i < ARRAYS; i++) printf("{sizeof(%s), %u}, ", of->elements[i]->name, of->strides[i]);
    printf("{sizeof(uint64_t), %d}}", !of->streams || has_short_flow(seed));
    if (of->has_groups) printf(", (void (*)(void))kernel_%" PRIu64 ", %u, %s", seed, group_dimensions(), most_items());
    printf("};\n\n");
}

static void generate(uint64_t seed) {
    seed_random(seed);
    begin_names(seed);
    resize_scope(0);
    forget_helpers();
    forget_group_helpers();
    bool has_groups = seed >= FIRST_GROUP_SEED, streams = has_short_flow(seed) || (!has_groups && below(5) < 2);
    define_types(has_groups ? one_in(2) : streams && !one_in(4)); // plain types let the CPU vectorise
    signature drawn = draw_signature(streams, has_groups);
    declare((object){"ITEM(0)", index_type, .is_writable = false});
    if (one_in(2)) declare((object){text("ITEM(%u)", 1 + below(2)), index_type, .is_writable = false});
    if (!streams) {
        for (unsigned count = below(3); count--;) define_table(one_in(2) ? ONE_OF(drawn.elements) : any_type());
        for (unsigned count = below(4); count--;) define_helper();
    }
    if (has_groups) {
        draw_exchanges(drawn.elements[ARRAYS - 1], drawn.strides[ARRAYS - 1]);
        for (unsigned count = below(3); count--;) define_group_helper();
    }
    print_kernel(&drawn, seed);
    print_subject(&drawn, seed);
}

static bool parse(const char *word, uint64_t *number) {
    char *end;
    *number = strtoull(word, &end, 10);
    return *word >= '0' && *word <= '9' && !*end;
}

static void list_subject(uint64_t seed) { printf("&subject_%" PRIu64 ", ", seed); }

static bool for_each_seed(char **words, void (*print)(uint64_t seed)) {
    do {
        uint64_t first, kernels;
        if (!words[0] || !words[1] || !parse(words[0], &first) || !parse(words[1], &kernels)) return false;
        for (uint64_t i = 0; print && i < kernels; i++) print(first + i);
        words += 2;
    } while (*words);
    return true;
}

int main(int count, char **words) {
    if (count < 1 || !for_each_seed(words + 1, NULL)) {
        fputs("usage: generate SEED COUNT [SEED COUNT]...\n", stderr);
        return 2;
    }
    printf("#include \"program.h\"\n\n");
    for_each_seed(words + 1, generate);
    printf("const subject *const SUBJECTS[] = {");
    for_each_seed(words + 1, list_subject);
    printf("NULL};\n");
    return fflush(stdout) != 0;
}
