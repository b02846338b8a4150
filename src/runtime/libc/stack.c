#include <stdio.h>
#include <stdlib.h>

/* Variable-length arrays have a stack of their own, which grows upward. */
enum { STACK_BYTES = 64 << 20 };

static char __toyc_stack[STACK_BYTES];
static unsigned stack_used;

void *__toyc_stack_top(void) { return __toyc_stack + stack_used; }

void __toyc_stack_release(void *top) { stack_used = (char *)top - __toyc_stack; }

void *__toyc_stack_take(size_t size) {
  if (size > STACK_BYTES - stack_used) {
    fputs("out of stack: a variable-length array has a negative size, or these arrays need over 64 MiB\n", stderr);
    abort();
  }
  void *start = __toyc_stack_top();
  stack_used += (size + 15) & -16;
  return start;
}
