// What the runtime does when its process forks or exits.
#pragma once

// Call before the first image is loaded.
void hd_process_watch_exit(void);

// Call once a driver has started, and its kernels may leave messages.
void hd_process_show_messages_at_exit(void);
