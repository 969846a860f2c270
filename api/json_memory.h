/* Where jansson gets its memory. All of this is for the calling thread alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether an allocation has failed since this was last asked. */
bool json_memory_has_failed(void);

/* Until the slab is closed, about so many bytes of small values are cut from one block. That spares a large tree a call
 * to malloc and to free for each, and leaves no holes in the heap. No value made meanwhile may outlive the slab. */
void json_slab_open(size_t tree_bytes);
void json_slab_close(void);
