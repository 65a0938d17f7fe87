// The work that the stress tests repeat.
#pragma once

#include <heddle.h>

// Makes every kind of call, and goes on whatever fails. It ends the process if a result is wrong with no error, and
// otherwise gives an error that it met. Only a queue that no other thread uses may record a graph.
hd_status use_everything(hd_queue *queue, int salt, bool may_record);

// The same without views and algorithms, and it prints each error.
void report_on_each_call(hd_queue *queue);
