#include "runtime/messages.h"

hd_status hd_messages_attach(hd_queue *queue, const hd_signature *kernel, hd_launch_block *block) {
    (void)queue, (void)kernel;
    block->messages = NULL;
    return HD_OK;
}
