// Integers that are kept in pointers, and pointers that are kept in integers.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { uintptr_t both; int value; };
_Static_assert(sizeof(double) == sizeof(void *), "a pointer fits a NaN");
char flag;
double global = 2.5;

static void tagged(void *pointer) {
  union { double real; uint64_t bits; void *pointer; } box = {.pointer = pointer};
  box.bits |= 0xfffc000000000001u;
  printf("%d ", box.real != box.real);
  box.bits = (int64_t)(box.bits << 16) >> 16 & ~7ul;
  printf("%d %g\n", box.pointer == pointer, *(double *)box.pointer);
}

int main(void) {
  char odd[3] = "ab";
  double local = 1.5, *block = malloc(sizeof *block);
  *block = 3.5;
  puts(odd);
  tagged(&local), tagged(&global), tagged(block);

  struct node nodes[3] = {{0, 1}, {0, 2}}, *last = calloc(1, sizeof *last), *before = NULL;
  last->value = 3, last->both = (uintptr_t)&nodes[1];
  nodes[0].both = (uintptr_t)&nodes[1];
  nodes[1].both = (uintptr_t)&nodes[0] ^ (uintptr_t)last;
  for (struct node *at = nodes, *next; at; before = at, at = next) {
    printf("%d ", at->value);
    next = (struct node *)(at->both ^ (uintptr_t)before);
  }

  char *count = NULL;
  for (int i = 0; i < 5; i++) count += 5000;
  printf("%ld %d\n", (long)count, (int)((uintptr_t)aligned_alloc(256, 256) % 256));
  return 0;
}
