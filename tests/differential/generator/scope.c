// The objects that the code being printed can name.
#include "generator.h"

#include <stdlib.h>

static object objects[1024];
static size_t object_count;

void declare(object new_object) {
    if (object_count == COUNT_OF(objects)) abort();
    new_object.is_raw |= new_object.length || is_record(new_object.type);
    objects[object_count++] = new_object;
}

size_t scope_size(void) { return object_count; }
void resize_scope(size_t size) { object_count = size; }
object object_at(size_t position) { return objects[position]; }
size_t position_of(const object *found) { return (size_t)(found - objects); }

static bool meets(const object *candidate, demands wanted, const type *of) {
    if (wanted & READS && candidate->is_write_only) return false;
    if (wanted & WRITES && !candidate->is_writable) return false;
    if (wanted & ARRAY && !candidate->length) return false;
    if (wanted & DENSE && !(candidate->is_raw && candidate->type->is_dense)) return false;
    if (wanted & OUTPUT && !candidate->is_output) return false;
    if (wanted & POINTER && !candidate->is_pointer_variable) return false;
    if (wanted & UNIFORM && !candidate->is_uniform) return false;
    if (wanted & ASSIGNABLE_BY_ALL && !candidate->is_assignable_by_all) return false;
    return !of || candidate->type == of;
}

const object *find_object(demands wanted, const type *of) {
    const object *found = NULL;
    unsigned seen = 0;
    for (size_t i = 0; i < object_count; i++)
        if (meets(&objects[i], wanted, of) && one_in(++seen)) found = &objects[i];
    return found;
}

object element_of(object array, bool has_variable_index) {
    if (!array.length) return array;
    array.text = has_variable_index ? text("%s[(uint32_t)$i %% %u]", array.text, array.length)
                                    : text("%s[%u]", array.text, below(array.length));
    array.length = 0;
    return array;
}

object scalar_in(object whole, bool has_variable_indices) {
    object part = element_of(whole, has_variable_indices);
    if (!is_record(part.type)) return part;
    unsigned chosen = below(part.type->field_count);
    part.text = text("%s.f%u", part.text, chosen);
    part.length = part.type->fields[chosen].length;
    part.type = part.type->fields[chosen].type;
    return scalar_in(part, has_variable_indices);
}
