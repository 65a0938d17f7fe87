#include "runtime/labels.h"

#include "runtime/blocks.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    uint32_t number;
} label;

// The blocks' lock guards these, and fork() takes that.
static void *by_text;
static const char **texts; // by number, less one
static uint32_t count, capacity;

static int compare(const void *a, const void *b) { return strcmp(((const label *)a)->text, ((const label *)b)->text); }

static bool make_room(void) {
    if (count < capacity) return true;
    const char **larger = reallocarray(texts, 2 * (size_t)capacity + 1, sizeof *texts);
    if (larger) texts = larger, capacity = 2 * capacity + 1;
    return larger;
}

// HD_NO_LABEL if out of memory.
static uint32_t add(const char *text) {
    size_t bytes = strlen(text) + 1;
    label *added = make_room() ? malloc(sizeof *added + bytes) : NULL;
    if (!added) return HD_NO_LABEL;
    *added = (label){memcpy(added + 1, text, bytes), count + 1};
    if (!tsearch(added, &by_text, compare)) {
        free(added);
        return HD_NO_LABEL;
    }
    texts[count++] = added->text;
    return count;
}

hd_status hd_label_number(const char *text, uint32_t *number) {
    *number = HD_NO_LABEL;
    if (!text || !*text) return HD_OK;
    if (strlen(text) > HD_LONGEST_LABEL)
        return hd_fail(HD_ERROR_ARGUMENT, "the label has %zu bytes, and the limit is %d; shorten it", strlen(text),
                       HD_LONGEST_LABEL);
    hd_blocks_lock();
    label *const *known = tfind(&(label){.text = text}, &by_text, compare);
    *number = known ? (*known)->number : add(text);
    hd_blocks_unlock();
    return *number ? HD_OK : hd_fail_no_memory();
}

const char *hd_label_text(uint32_t number) {
    hd_blocks_lock();
    const char *text = number && number <= count ? texts[number - 1] : "";
    hd_blocks_unlock();
    return text;
}
