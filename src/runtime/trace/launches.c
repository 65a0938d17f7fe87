#include "runtime/trace/launches.h"

#include "runtime/trace/printing.h"
#include "runtime/trace/trace.h"

#include <fnmatch.h>
#include <string.h>

// An image has a type only as the source spells it, so a typedef of the program's own is shown as bytes.
static hd_form form_of(const hd_parameter *parameter) {
    static const struct {
        const char *pattern;
        hd_form form;
    } spellings[] = {
        {"@(float|double)", HD_SHOW_REAL},
        {"@(*unsigned*|uint?(+([0-9])|ptr|max)_t|size_t|bool|_Bool)", HD_SHOW_UNSIGNED},
        {"@(+(signed|char|short|int|long| )|int@(+([0-9])|ptr|max)_t|ssize_t|ptrdiff_t|enum *)", HD_SHOW_SIGNED},
    };
    if (parameter->size == sizeof(void *) && (parameter->pointer_count || parameter->result_bytes))
        return HD_SHOW_POINTER;
    const char *type = parameter->type + (strncmp(parameter->type, "const ", 6) ? 0 : 6);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings && parameter->size - 1 < sizeof(uint64_t); i++)
        if (fnmatch(spellings[i].pattern, type, FNM_EXTMATCH) == 0) return spellings[i].form;
    return HD_SHOW_STRUCT;
}

static void print_sizes(hd_message *to, const char *name, const size_t sizes[3]) {
    hd_message_append(to, ", %s=%zu", name, sizes[0]);
    if (sizes[1] != 1 || sizes[2] != 1) hd_message_append(to, "x%zu", sizes[1]);
    if (sizes[2] != 1) hd_message_append(to, "x%zu", sizes[2]);
}

static void print_launch(hd_message *to, const hd_shape *shape, const hd_signature *signature,
                         const unsigned char *arguments) {
    print_sizes(to, shape->kind_ == HD_SHAPE_GRID_ ? "groups" : "range", shape->size_);
    if (shape->kind_ != HD_SHAPE_RANGE_) print_sizes(to, "group", shape->group_);
    if (shape->local_bytes_) hd_message_append(to, ", local=%zu", shape->local_bytes_);
    if (!signature) return;
    hd_message_append(to, ", kernel=%s", signature->name);
    for (const hd_parameter *each = signature->parameters; each < signature->parameters + signature->parameter_count;
         each++)
        hd_print_arguments(
            to, (hd_argument[]){{each->name, arguments + each->offset, .type = {form_of(each), each->size}}, {0}});
}

void hd_trace_begin_launch(hd_queue *queue, const hd_shape *shape, const hd_signature *signature,
                           const unsigned char *arguments) {
    hd_trace_event event = {HD_TRACE_CALL, .name = "hd_launch", .kernel = signature ? signature->name : NULL};
    const hd_argument *own = HD_ARGUMENTS(queue);
    hd_message text;
    if (hd_trace_wants_details_()) {
        *text.text = '\0';
        hd_print_arguments(&text, own);
        print_launch(&text, shape, signature, arguments);
        event.text = text.text;
    }
    hd_trace_begin_(&event, own);
}
