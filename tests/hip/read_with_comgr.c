// Reads code objects with libamd_comgr, as HIP does when it loads them, and prints each one's architecture and kernels.
#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) ((call) == AMD_COMGR_STATUS_SUCCESS ? (void)0 : (fprintf(stderr, "%s failed\n", #call), exit(1)))

typedef amd_comgr_metadata_node_t node;

static node field(node map, const char *key) {
    node value;
    CHECK(amd_comgr_metadata_lookup(map, key, &value));
    return value;
}

static node element(node list, size_t index) {
    node value;
    CHECK(amd_comgr_index_list_metadata(list, index, &value));
    return value;
}

// The next call overwrites it.
static const char *text_of(node value) {
    static char text[4096];
    size_t bytes;
    CHECK(amd_comgr_get_metadata_string(value, &bytes, NULL));
    if (bytes > sizeof text) exit(1);
    CHECK(amd_comgr_get_metadata_string(value, &bytes, text));
    return text;
}

static amd_comgr_data_t read_object(const char *path) {
    static char image[64 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) perror(path), exit(1);
    amd_comgr_data_t object;
    CHECK(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &object));
    CHECK(amd_comgr_set_data(object, fread(image, 1, sizeof image, file), image));
    fclose(file);
    return object;
}

static void print_object(amd_comgr_data_t object) {
    char isa[256];
    size_t bytes, count;
    CHECK(amd_comgr_get_data_isa_name(object, &bytes, NULL));
    CHECK(amd_comgr_get_data_isa_name(object, &bytes, isa));
    node root;
    CHECK(amd_comgr_get_data_metadata(object, &root));
    printf("isa %s version 1.%s\n", isa, text_of(element(field(root, "amdhsa.version"), 1)));

    node kernels = field(root, "amdhsa.kernels");
    CHECK(amd_comgr_get_metadata_list_size(kernels, &count));
    for (size_t i = 0; i < count; i++) {
        node kernel = element(kernels, i);
        amd_comgr_symbol_t descriptor;
        CHECK(amd_comgr_symbol_lookup(object, text_of(field(kernel, ".symbol")), &descriptor));
        printf("kernel %s", text_of(field(kernel, ".name")));
        printf(" takes its block %s\n", text_of(field(element(field(kernel, ".args"), 0), ".value_kind")));
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) print_object(read_object(argv[i]));
}
#endif
