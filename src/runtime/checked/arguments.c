#include "runtime/blocks.h"
#include "runtime/checked/checked.h"
#include "runtime/labels.h"
#include "runtime/memory.h"

#include <heddle/view_type.h>
#include <string.h>

static bool is_reached(const hd_block *place, const hd_device *device) {
    if (!hd_is_known_to(place, device) || place->state == HD_BLOCK_FREED) return false;
    return place->space != HD_DEVICE || place->device == device;
}

// C lets a pointer stand just past an array.
static bool is_usable(const char *pointer, const hd_device *device) {
    hd_block place = hd_locate(pointer);
    if (is_reached(&place, device)) return true;
    if (place.device) return false;
    place = hd_locate(pointer - 1);
    return is_reached(&place, device) && (!place.address || pointer == place.address + place.bytes);
}

// A view's tag follows its pointer.
static bool find_tag(const hd_parameter *parameter, const unsigned char *value, uint32_t offset, hd_view_tag_ *tag) {
    if (offset + sizeof(void *) + sizeof *tag > parameter->size) return false;
    memcpy(tag, value + offset + sizeof(void *), sizeof *tag);
    return tag->mark == HD_VIEW_MARK_;
}

static void describe_memory(const void *pointer, const hd_view_tag_ *view, const hd_device *device, hd_message *to) {
    hd_block place = hd_locate(pointer);
    const char *label = hd_label_text(view ? view->label : place.label);
    if (place.state == HD_BLOCK_FREED) {
        hd_message_append(to, "points to memory%s%s%s that was freed; free it after its last launch",
                          *label ? " ('" : "", label, *label ? "')" : "");
    } else if (place.device) {
        hd_message_append(to, "points to %s memory of %s; allocate it on this device, and copy",
                          hd_space_name(place.space), place.device->id);
    } else if (view && view->space == HD_PLAIN) {
        hd_message_append(to, "is an ");
        hd_describe_wrong_side(view->label, HD_PLAIN, device, to);
    } else {
        hd_message_append(to,
                          "points to %p, which a GPU cannot reach: memory from malloc, the stack or a global, or "
                          "memory that was freed; "
                          "use hd_alloc or hd_register, or pass NULL if the kernel does not use it",
                          pointer);
    }
}

typedef struct {
    const hd_parameter *parameter; // NULL if there is none
    uint32_t offset;
    const char *pointer;
} stray_pointer;

static stray_pointer find_stray(const hd_device *device, const hd_signature *signature,
                                const unsigned char *arguments) {
    for (const hd_parameter *each = signature->parameters; each < signature->parameters + signature->parameter_count;
         each++) {
        for (uint32_t i = 0; i < each->pointer_count && !each->result_bytes; i++) {
            stray_pointer found = {each, each->pointer_offsets[i], NULL};
            memcpy(&found.pointer, arguments + each->offset + found.offset, sizeof found.pointer);
            if (found.pointer && !is_usable(found.pointer, device)) return found;
        }
    }
    return (stray_pointer){0};
}

bool hd_arguments_are_in_reach(const hd_device *device, const hd_signature *signature, const unsigned char *arguments) {
    return !find_stray(device, signature, arguments).parameter;
}

hd_status hd_check_arguments(const hd_device *device, const hd_signature *signature, const unsigned char *arguments) {
    stray_pointer stray = find_stray(device, signature, arguments);
    const hd_parameter *parameter = stray.parameter;
    if (!parameter) return HD_OK;
    hd_view_tag_ tag;
    bool is_view = find_tag(parameter, arguments + parameter->offset, stray.offset, &tag);
    hd_message reason = {""};
    if (stray.offset || (parameter->size > sizeof stray.pointer && !is_view))
        hd_message_append(&reason, "has a member at byte %u that ", stray.offset);
    describe_memory(stray.pointer, is_view ? &tag : NULL, device, &reason);
    return hd_fail(HD_ERROR_ARGUMENT, "argument %td ('%s') %s", parameter - signature->parameters + 1, parameter->name,
                   reason.text);
}
