#include <stdarg.h>
#include <stdio.h>

struct point { float x, y; };
struct record { char tag; long values[3]; const char *name; };

// Prints one argument for each letter.
static void show_list(const char *kinds, va_list list) {
  for (; *kinds; kinds++) {
    switch (*kinds) {
    case 'i': printf("%d ", va_arg(list, int)); break;
    case 'l': printf("%ld ", va_arg(list, long)); break;
    case 'd': printf("%g ", va_arg(list, double)); break;
    case 's': printf("%s ", va_arg(list, const char *)); break;
    case 'n': *va_arg(list, int *) += 5; break;
    case 'p': printf("(%g) ", va_arg(list, struct point).y); break;
    case 'r': {
      struct record record = va_arg(list, struct record);
      printf("%c%ld%s ", record.tag, record.values[2], record.name);
    }
    }
  }
  putchar('\n');
}

void show(const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  show_list(kinds, list);
  va_end(list);
}

// Goes over its arguments three times.
int spread(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  int least = va_arg(list, int), most = least;
  va_copy(copy, list);
  for (int i = 1, next; i < count; i++) if ((next = va_arg(list, int)) < least) least = next;
  for (int i = 1, next; i < count; i++) if ((next = va_arg(copy, int)) > most) most = next;
  va_end(copy);
  va_end(list);
  va_start(list, count);
  int first = va_arg(list, int);
  va_end(list);
  return 100 * first + most - least;
}

int countdown(int depth, ...) {
  va_list list;
  va_start(list, depth);
  int a = va_arg(list, int), b = va_arg(list, int);
  va_end(list);
  return depth == 0 ? a : countdown(depth - 1, b, a + b);
}

int fixed(int a, int b, int c) { return a * b * c; }
int (*table[])(int, ...) = {spread, countdown};
int (*plain)(int, int, int) = fixed;

int main(void) {
  int changed = 1;
  show("");
  show("iidsnl", (char)-3, -4, 1.5f, "text", &changed, 1L << 40);
  show("idididididididididid", 1, .1, 2, .2, 3, .3, 4, .4, 5, .5, 6, .6, 7, .7, 8, .8, 9, .9, 10, 1.);
  show("pirp", (struct point){1, 2}, changed, (struct record){'z', {7, 8, 9}, "name"}, (struct point){3, 4});
  printf("%d %d\n", spread(4, 5, -2, 9, 0), countdown(10, 0, 1));
  for (int i = 0; i < 2; i++) printf("%d %d\n", table[i](2, 3, 7), plain(2, 3, i));
  return 0;
}
