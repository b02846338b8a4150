#include <stdlib.h>
#include <string.h>

typedef int (*comparison)(const void *, const void *);

/* Equal items keep their order, as in glibc. */
static void merge_sort(char *items, int count, int size, comparison compare, char *spare) {
  if (count < 2) return;
  char *middle = items + count / 2 * size, *end = items + count * size;
  merge_sort(items, count / 2, size, compare, spare);
  merge_sort(middle, count - count / 2, size, compare, spare);
  char *left = items, *right = middle, *out = spare;
  for (; left != middle; out += size) {
    if (right == end || compare(left, right) <= 0) memmove(out, left, size), left += size;
    else memmove(out, right, size), right += size;
  }
  memmove(items, spare, out - spare);
}

void qsort(void *items, size_t count, size_t size, comparison compare) {
  char *spare = malloc(count * size);
  if (!spare) abort();
  merge_sort(items, count, size, compare, spare);
  free(spare);
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, comparison compare) {
  for (unsigned low = 0, high = count; low < high;) {
    unsigned middle = (low + high) / 2;
    char *item = (char *)items + middle * size;
    int order = compare(key, item);
    if (order == 0) return item;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}
