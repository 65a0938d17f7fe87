// Memory, text and lists for the compiler's short-lived processes. Nothing is freed before they exit.
#pragma once

#include "text/words.h"

#include <stddef.h>

// Zeroed. Exits when memory runs out.
void *allocate(size_t bytes);

#define NEW_ARRAY(type, count) ((type *)allocate((count) * sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

PRINTF_LIKE(1) char *format(const char *pattern, ...);
char *copy_text(const char *text, size_t length);
bool equals(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

// Whether `text` is one of the space-separated words. A word that ends in '*' stands for all that start with it.
bool is_one_of(const char *text, const char *words);

#define LIST(type)               \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

void *make_room(void *items, size_t count, size_t *capacity, size_t item_bytes);

#define APPEND(list, ...)                                                                                  \
    ((list).items = make_room((void *)(list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count++] = (__VA_ARGS__))

#define FOR_EACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; item++)

typedef LIST(const char *) strings;

#define ADD(list, ...) add_strings(&(list), (const char *[]){__VA_ARGS__, NULL})
void add_strings(strings *list, const char *const *until_null);
void add_all(strings *list, strings more);
bool contains(strings list, const char *text);
char *join(strings list, const char *separator);
