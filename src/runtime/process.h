// What the runtime does when its process forks or exits.
#pragma once

// Call before the first image is loaded.
void hd_process_watch_exit(void);
