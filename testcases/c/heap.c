// A list, a tree and a growing array; sorting, searching and random numbers.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
  int key;
  struct Node *child[2];
} Node;

static void insert(Node **at, int key) {
  while (*at) at = &(*at)->child[key > (*at)->key];
  *at = calloc(1, sizeof **at);
  (*at)->key = key;
}

static void walk(Node *node, void (*visit)(Node *, void *), void *state) {
  if (!node) return;
  Node *right = node->child[1];
  walk(node->child[0], visit, state);
  visit(node, state);
  walk(right, visit, state);
}

struct vector { long *items; size_t length; };

static void move_out(Node *node, void *state) {
  struct vector *vector = state;
  vector->items = realloc(vector->items, ++vector->length * sizeof(long));
  vector->items[vector->length - 1] = node->key;
  free(node);
}

static int by_last_digit(const void *a, const void *b) { return *(const long *)a % 10 - *(const long *)b % 10; }

int main(int argc, char **argv) {
  Node *root = NULL;
  srand(7);
  for (int i = 0; i < 30; i++) insert(&root, rand() % 1000);
  struct vector all = {0};
  walk(root, move_out, &all);
  qsort(all.items, all.length, sizeof(long), by_last_digit);
  for (size_t i = 0; i < all.length; i++) printf("%ld ", all.items[i]);
  long *found = bsearch(&(long){3}, all.items, all.length, sizeof(long), by_last_digit);
  void *aligned = aligned_alloc(256, 512);
  printf("\n%ld %d %d\n", found ? *found % 10 : -1, (int)((uintptr_t)aligned % 256), argv[argc] == NULL);
  free(aligned), free(all.items), free(NULL);
  exit(abs(-3));
}
