/** @file
 * Graphs: work that is recorded once, and then queued again and again by one cheap call.
 */
#ifndef HEDDLE_GRAPH_H
#define HEDDLE_GRAPH_H

#include "queue.h"

/** Recorded work that can be run again. */
typedef struct hd_graph hd_graph;

/** Until hd_record_end, the queue records its work, from any thread, and does not run it. Ranges and arguments are
 * fixed now. Memory, the sources of copies and of hd_constant_set included, is read at each replay.
 *
 * Allocating, freeing, waiting, using events and hd_queue_native are errors on a queue that is recording.
 */
HD_API_ hd_status hd_record_begin(hd_queue *queue);

/** Ends the recording, and gives it as a graph. If a call failed meanwhile, `*out` is NULL, and that error is the
 * result and stays the queue's until hd_wait.
 */
HD_API_ hd_status hd_record_end(hd_queue *queue, hd_graph **out);

/** Queues the graph's work on any queue of the device that it was recorded for. Replays of one graph never overlap.
 * The memory and the kernels that it uses must still be there.
 */
HD_API_ hd_status hd_graph_launch(hd_queue *queue, hd_graph *graph);

/** Waits for the graph's replays, and releases it. A graph may outlive its queue. NULL is fine. */
HD_API_ void hd_graph_destroy(hd_graph *graph);

#endif
