/* What only Linux and its C library offer. Elsewhere, or after `configure --disable-linux`, each function
 * does without: results are the same, and only speed and thrift differ. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

/* NULL if unknown; free with g_free. */
char *ow_program_path(void);

/* Those that a cluster's scheduler granted, and otherwise the machine's. */
unsigned ow_usable_processors(void);
/* Makes the calling thread, and the threads that it starts, yield to the others by so many steps. */
void ow_lower_thread_priority(int steps);

typedef struct {
    size_t addresses, resident, data; /* in bytes */
} OwMemoryUse;

bool ow_memory_use(OwMemoryUse *use);
/* What the process's control group may hold, or SIZE_MAX. */
size_t ow_resident_cap(void);
void ow_return_freed_memory(void);
/* Makes all threads allocate from one heap. Each further one takes 64 MB of addresses, used or not. */
void ow_use_one_heap(void);
void ow_prefer_huge_pages(void *start, size_t bytes);

/* A file in the folder that has no name, so that a killed program leaves nothing behind; or -1. */
int ow_open_nameless_file(const char *folder);
bool ow_name_file(int descriptor, const char *path);
/* On the scale of g_get_real_time. */
int64_t ow_modified_at(const struct stat *status);
