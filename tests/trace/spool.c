#include "../testing.h"

#include "trace/spool.h"

#include <string.h>

static uint64_t any_number(void) { return random_below(3) ? random_bits() >> random_below(64) : 0; }

static const char *any_text(void) {
    static char longest[HD_LONGEST_TRACE_TEXT + 1];
    memset(longest, 'x', HD_LONGEST_TRACE_TEXT);
    return (const char *[]){NULL, NULL, "", "saxpy", "\xff\x01\"", longest}[random_below(6)];
}

static hd_trace_event any_event(void) {
    hd_trace_event event = {random_below(HD_TRACE_LOST + 1),
                            (int)any_number(),
                            (int64_t)any_number(),
                            .name = any_text(),
                            any_text(),
                            any_text(),
                            any_text(),
                            (uint32_t)any_number(),
                            (uint32_t)any_number(),
                            {any_number(), any_number(), any_number()},
                            {any_number(), any_number(), any_number()},
                            any_number(),
                            any_number(),
                            any_number(),
                            random_below(HD_PLAIN + 1),
                            random_below(HD_PLAIN + 1),
                            any_number()};
    if (event.kind >= HD_TRACE_KERNEL && event.kind <= HD_TRACE_FILL)
        event.end_ns = (int64_t)any_number(), event.queued_ns = (int64_t)any_number();
    return event;
}

static void assert_same_event(hd_trace_event read, hd_trace_event written) {
    const char **texts[][2] = {{&read.name, &written.name},
                               {&read.kernel, &written.kernel},
                               {&read.text, &written.text},
                               {&read.device, &written.device}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_int_equal(!*texts[i][0], !*texts[i][1]);
        if (*texts[i][0] && *texts[i][1]) assert_string_equal(*texts[i][0], *texts[i][1]);
        *texts[i][0] = *texts[i][1];
    }
    assert_memory_equal(&read, &written, sizeof read);
}

TEST(events_come_out_of_a_spool_as_they_went_in) {
    static unsigned char record[2 * HD_LONGEST_RECORD];
    hd_spool_context writer = {0}, reader = {0};
    for (int round = 0; round < 5000; round++) {
        hd_trace_event written = any_event(), read;
        const unsigned char *end = hd_spool_encode(&writer, &written, record);
        assert_in_range(end - record, 2, HD_LONGEST_RECORD);
        assert_null(hd_spool_decode(&reader, record, record + random_below((size_t)(end - record)), &read));
        assert_ptr_equal(hd_spool_decode(&reader, record, end, &read), end);
        assert_same_event(read, written);
    }
}

TEST(a_damaged_record_is_read_within_its_bounds) {
    static unsigned char record[HD_LONGEST_RECORD];
    for (int round = 0; round < 20000; round++) {
        hd_trace_event event = any_event();
        size_t bytes = (size_t)(hd_spool_encode(&(hd_spool_context){0}, &event, record) - record);
        unsigned char *exact = memcpy(test_malloc(bytes), record, bytes);
        exact[random_below(bytes < 40 ? bytes : 40)] = (unsigned char)random_bits();
        const unsigned char *end = hd_spool_decode(&(hd_spool_context){0}, exact, exact + bytes, &event);
        if (end) {
            assert_true(end <= exact + bytes && event.kind <= HD_TRACE_LOST && event.space <= HD_PLAIN);
            if (event.device) assert_true(event.device + strlen(event.device) < (const char *)end);
        }
        test_free(exact);
    }
}
