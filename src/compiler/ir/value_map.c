#include "compiler/ir/ir.h"

struct value_map_entry {
    LLVMValueRef key;
    void *value;
};

static struct value_map_entry *entry_for(const value_map *map, LLVMValueRef key) {
    size_t at = (uintptr_t)key * 0x9e3779b97f4a7c15U >> 32;
    while (map->entries[at % map->capacity].key && map->entries[at % map->capacity].key != key) at++;
    return &map->entries[at % map->capacity];
}

void *map_get(const value_map *map, LLVMValueRef key) { return map->count ? entry_for(map, key)->value : NULL; }

void map_put(value_map *map, LLVMValueRef key, void *value) {
    if (2 * map->count >= map->capacity) {
        value_map larger = {.count = map->count, .capacity = 2 * map->capacity + 16};
        larger.entries = NEW_ARRAY(struct value_map_entry, larger.capacity);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key) *entry_for(&larger, map->entries[i].key) = map->entries[i];
        *map = larger;
    }
    struct value_map_entry *entry = entry_for(map, key);
    map->count += !entry->key;
    *entry = (struct value_map_entry){key, value};
}
