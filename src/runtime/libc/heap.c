#include <stdlib.h>
#include <string.h>

/* Blocks have sizes that are powers of two, and a freed one waits in the list for its size. */
enum { HEAP_BITS = 30, ALIGNMENT = 16 };

/* It lies just before what `malloc` returns. */
struct header {
  /* The first byte of the block or, while that is free, the next header of the list. */
  void *link;
  int size_bits;
  unsigned size;
};

static char __toyc_heap[(1 << HEAP_BITS) + ALIGNMENT];
static unsigned used;
static struct header *free_blocks[HEAP_BITS + 1];

void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment < ALIGNMENT) alignment = ALIGNMENT;
  if ((size | alignment) >> HEAP_BITS || alignment & (alignment - 1)) return NULL;
  unsigned needed = size + alignment, bits = 5;
  while (1u << bits < needed) bits++;
  if (bits > HEAP_BITS) return NULL;

  char *block = (char *)free_blocks[bits];
  if (block) {
    free_blocks[bits] = free_blocks[bits]->link;
  } else {
    if (1u << bits > (1u << HEAP_BITS) - used) return NULL;
    block = __toyc_heap + (-(unsigned long)__toyc_heap & (ALIGNMENT - 1)) + used;
    used += 1u << bits;
  }
  struct header *start = (struct header *)(((unsigned long)block + alignment) & -alignment);
  start[-1].link = block;
  start[-1].size_bits = bits;
  start[-1].size = size;
  return start;
}

void *malloc(size_t size) { return aligned_alloc(ALIGNMENT, size); }

void free(void *start) {
  if (!start) return;
  struct header *header = (struct header *)start - 1, *block = header->link;
  block->link = free_blocks[header->size_bits];
  free_blocks[header->size_bits] = block;
}

void *calloc(size_t count, size_t size) {
  if (count && size && (count | size) >> HEAP_BITS) return NULL;
  unsigned used_before = used;
  void *start = malloc(count * size);
  /* What has never been used is still zero. */
  return start && used == used_before ? memset(start, 0, count * size) : start;
}

void *realloc(void *old, size_t size) {
  if (!old) return malloc(size);
  if (!size) return free(old), NULL;
  struct header *header = (struct header *)old - 1;
  if (size <= (char *)header->link + (1u << header->size_bits) - (char *)old) {
    header->size = size;
    return old;
  }
  void *start = malloc(size);
  if (start) memmove(start, old, header->size), free(old);
  return start;
}
