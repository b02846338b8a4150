#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A small block has a size that is a power of two, and once freed it waits in the list for that
   size. A large one has the size that it needs, and once freed it is joined with its neighbours. */
enum { ALIGNMENT = 16, SMALL_BITS = 16, HEAP_BYTES = (1 << 30) + (1 << 20) };

/* It lies just before what `malloc` returns. */
struct header {
  char *block;
  unsigned block_size, size;
};

/* It lies at the start of a free block. */
struct hole {
  struct hole *next;
  unsigned size;
};

static char __toyc_heap[HEAP_BYTES + ALIGNMENT];
/* Blocks lie in the first `used` bytes. Those beyond the first `__toyc_heap_dirty` are still zero. */
static unsigned used, __toyc_heap_dirty;
/* The large holes are in the order of their addresses. */
static struct hole *small_holes[SMALL_BITS + 1], *large_holes;

static char *__toyc_heap_top(void) { return __toyc_heap + (-(unsigned long)__toyc_heap & (ALIGNMENT - 1)) + used; }

static int size_class(unsigned size) {
  int bits = 5;
  while (1u << bits < size) bits++;
  return bits;
}

/* From the first large hole that has room, or else from the top. */
static char *__toyc_heap_take(unsigned size) {
  for (struct hole **link = &large_holes, *hole; (hole = *link); link = &hole->next) {
    if (hole->size < size) continue;
    if ((hole->size -= size) == 0) *link = hole->next;
    return (char *)hole + hole->size;
  }
  if (size > HEAP_BYTES - used) return NULL;
  if ((used += size) > __toyc_heap_dirty) __toyc_heap_dirty = used;
  return __toyc_heap_top() - size;
}

static void __toyc_heap_give_back(struct hole *hole) {
  struct hole **link = &large_holes;
  while (*link && (char *)*link + (*link)->size < (char *)hole) link = &(*link)->next;
  if (*link && *link < hole) (*link)->size += hole->size, hole = *link;
  else hole->next = *link, *link = hole;

  char *end = (char *)hole + hole->size;
  if (end == (char *)hole->next) hole->size += hole->next->size, hole->next = hole->next->next;
  else if (end == __toyc_heap_top()) used -= hole->size, *link = NULL;
}

void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment < ALIGNMENT) alignment = ALIGNMENT;
  if (alignment & (alignment - 1)) return errno = EINVAL, NULL;
  if (size > HEAP_BYTES || alignment > HEAP_BYTES) return errno = ENOMEM, NULL;
  unsigned block_size = (size + alignment + ALIGNMENT - 1) & -ALIGNMENT;
  char *block = NULL;
  if (block_size <= 1 << SMALL_BITS) {
    int bits = size_class(block_size);
    block_size = 1 << bits;
    if ((block = (char *)small_holes[bits])) small_holes[bits] = small_holes[bits]->next;
  }
  if (!block && !(block = __toyc_heap_take(block_size))) return errno = ENOMEM, NULL;

  struct header *start = (struct header *)(((unsigned long)block + alignment) & -alignment);
  start[-1].block = block;
  start[-1].block_size = block_size;
  start[-1].size = size;
  return start;
}

void *malloc(size_t size) { return aligned_alloc(ALIGNMENT, size); }

void free(void *start) {
  if (!start) return;
  struct header *header = (struct header *)start - 1;
  struct hole *hole = (struct hole *)header->block;
  hole->size = header->block_size;
  if (hole->size > 1 << SMALL_BITS) {
    __toyc_heap_give_back(hole);
  } else {
    struct hole **list = &small_holes[size_class(hole->size)];
    hole->next = *list, *list = hole;
  }
}

void *calloc(size_t count, size_t size) {
  if (count && size && (count > HEAP_BYTES || size > HEAP_BYTES)) return errno = ENOMEM, NULL;
  char *still_zero = __toyc_heap_top() + (__toyc_heap_dirty - used), *start = malloc(size *= count);
  if (start && start < still_zero) memset(start, 0, size < still_zero - start ? size : still_zero - start);
  return start;
}

void *realloc(void *old, size_t size) {
  if (!old) return malloc(size);
  if (!size) return free(old), NULL;
  if (size > HEAP_BYTES) return errno = ENOMEM, NULL;
  struct header *header = (struct header *)old - 1;
  char *end = header->block + header->block_size;
  int missing = ((char *)old - end + size + ALIGNMENT - 1) & -ALIGNMENT;
  if (missing > 0 && header->block_size > 1 << SMALL_BITS && end == __toyc_heap_top() && missing <= HEAP_BYTES - used) {
    header->block_size += missing;
    if ((used += missing) > __toyc_heap_dirty) __toyc_heap_dirty = used;
  } else if (missing > 0) {
    /* With room to spare, a block that grows a little at a time is seldom copied. */
    char *start = size > 1 << SMALL_BITS ? malloc(size + size / 2) : NULL;
    if (!start && !(start = malloc(size))) return NULL;
    memmove(start, old, header->size);
    free(old);
    header = (struct header *)start - 1;
  }
  header->size = size;
  return header + 1;
}

char *strndup(const char *text, size_t limit) {
  char *copy = malloc(strnlen(text, limit) + 1);
  if (!copy) return NULL;
  *copy = 0;
  return strncat(copy, text, limit);
}

char *strdup(const char *text) { return strndup(text, -1); }
