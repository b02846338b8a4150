/* All 8 bytes of a pointer count, wherever it goes. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell { void *item; struct cell *next; };
union word { void *pointer; double real; long integer; unsigned halves[2]; char text[8]; };
typedef long (*handler)(void *);

static void *const FAILED = (void *)-1;
static void *table[] = {(void *)-2, 0, (void *)0x100000000, (void *)7};
static union word initial = {.real = 2.5};
static handler ignored = (handler)-1;

static void *larger(void *a, void *b) { return (uintptr_t)a > (uintptr_t)b ? a : b; }
static long negated(void *item) { return -(intptr_t)item; }
static long doubled(void *item) { return 2 * (intptr_t)item; }

static void *last_of(int depth, void *a, void *b, void *c, void *d) {
  return depth ? last_of(depth - 1, b, c, d, a) : d;
}

static void swap_bytes(void *a, void *b) {
  for (char *x = a, *y = b, *end = x + 8; x != end; x++, y++) {
    char kept = *x;
    *x = *y;
    *y = kept;
  }
}

static void integers(int seed) {
  struct cell *list = NULL;
  for (long i = -2; i <= 2; i++) {
    struct cell *cell = malloc(sizeof *cell);
    *cell = (struct cell){(void *)(i * seed * 0x100000000), list};
    list = cell;
  }
  void *best = NULL;
  int nulls = 0;
  for (struct cell *cell = list; cell; cell = cell->next) {
    best = larger(best, cell->item);
    nulls += !cell->item;
  }
  printf("%lx %d %d %d\n", (long)best, nulls, best == FAILED, best > table[3]);
  for (int i = 0; i < 4; i++)
    printf("%ld %d\n", (long)last_of(i, table[0], table[1], table[2], FAILED), table[i] != NULL);
  handler handlers[] = {negated, doubled, ignored};
  for (handler *at = handlers; *at != (handler)-1; at++) printf("%ld\n", (*at)(best));
}

static void arithmetic(int seed) {
  char *near = (char *)0xfffffffe, *count = NULL;
  for (int i = 0; i < 3; i++) near += seed, count -= seed;
  printf("%lx %ld %ld\n", (long)near, (long)count, near - (char *)1);

  int value = 41;
  char *tagged = (char *)&value + ((long)seed << 48);
  int *plain = (int *)((uintptr_t)tagged << 16 >> 16);
  ++*plain;
  printf("%ld %d %d %d\n", (long)tagged >> 48, value, plain == &value, tagged == (char *)&value);
}

static void unions(int seed) {
  union word from = {.real = seed / 4.0}, to;
  to.pointer = from.pointer;
  printf("%g %d %lx\n", to.real, to.pointer == NULL, (long)initial.pointer);
  from.halves[0] = 0, from.halves[1] = seed;
  printf("%d\n", from.pointer ? 1 : 0);
  sprintf(from.text, "abcdef%d", seed);
  to.pointer = from.pointer;
  puts(to.text);

  struct { int count; char bytes[12]; } holder = {1}, twin;
  memcpy(holder.bytes + 4, &table[0], 8);
  twin = holder;
  printf("%ld\n", (long)*(void **)(twin.bytes + 4));

  void *a = NULL, *b;
  long number = -seed;
  swap_bytes(&a, &number);
  memset(&b, 0x11, sizeof b);
  printf("%ld %ld %lx\n", (long)a, number, (long)b);
}

static void show(const char *format, int width, void *a, void *b) { printf(format, width, a, b); }

static void printed(void) {
  char text[40], again[40];
  void *back;
  printf("%p %p %p %s\n", (void *)0x1234, FAILED, NULL, "text");
  show("%% %*p %s\n", 8, (void *)0x1234, "text");
  show("%-*.2s|%p\n", 4, "text", table[2]);
  sprintf(text, "%p", (void *)text);
  sprintf(again, "%#lx", (unsigned long)text);
  sscanf(again, "%lx", (unsigned long *)&back);
  printf("%d %d\n", strcmp(text, again), back == text);
}

/* -O3 may share these loops among the lanes. */
static void *many[200], *copies[200];

static void loops(int seed) {
  for (long i = 0; i < 200; i++) many[i] = (void *)((i % 3 - 1) << 32);
  for (int i = 0; i < 200; i++) copies[i] = many[i];
  int set = 0, equal = 0;
  for (int i = 0; i < 200; i++) set += copies[i] != NULL;
  for (int i = 0; i < 200; i++) equal += many[i] == many[seed];
  char *cursor = many[0];
  for (int i = 0; i < 100 * seed; i++) cursor += i & 1;
  printf("%d %d %lx\n", set, equal, (long)cursor);
}

int main(void) {
  int seed = 3;
  if (scanf("%d", &seed) > 0) return 1;
  integers(seed);
  arithmetic(seed);
  unions(seed);
  printed();
  loops(seed);
  return 0;
}
