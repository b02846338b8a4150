// printf's conversions, flags, widths and precisions.
#include <limits.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  const char *integers[] = {"%d", "%5d", "%-5d", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%.0d", "%u",
                            "%x", "%#X", "%#o", "%#.0o", "%hhd", "%hu", "%#010x", "%-+6i"};
  const int ints[] = {0, 7, -42, 300, INT_MIN};
  for (int i = 0; i < 18; i++, putchar('\n'))
    for (int j = 0; j < 5; j++) printf(integers[i], ints[j]), putchar('|');

  const char *floats[] = {"%f", "%.0f", "%#.0f", "%10.4f", "%-+9.1f", "%010.2f", "%e", "%.2E", "%g",
                          "%G", "%.10g", "%#g", "%.0g", "%a", "%.1a", "%.0A", "%lf"};
  const double doubles[] = {0, -0.0, 0.5, 2.5, 1.0 / 3, -1234.5678, 1e-5, 999999.4, 1e21, 5e-324, INFINITY};
  for (int i = 0; i < 17; i++, putchar('\n'))
    for (int j = 0; j < 11; j++) printf(floats[i], doubles[j]), putchar('|');

  printf("%ld %lld %lu %llx %zu\n", LONG_MIN, LLONG_MAX, ULONG_MAX, 1ull << 40, sizeof(long));
  printf("[%s] [%8s] [%-8s] [%.2s] [%c] [%3c] %%\n", "one", "two", "three", "four", 'x', 'y');
  printf("[%*d] [%*d] [%.*f] [%p]\n", 4, 1, -4, 2, 3, 3.14159, (void *)0);
  printf("%d, then %s\n", sizeof(int), "the rest");

  char text[8];
  int needed = snprintf(text, sizeof text, "%d bottles", 99), so_far;
  printf("%s%n %d %d\n", text, &so_far, needed, snprintf(NULL, 0, "%5d", 1));
  printf("%d %d\n", so_far, sprintf(text, "%c%.1f", 'v', 0.25));
  fprintf(stdout, "%s\n", text);
  fprintf(stderr, "not in the output\n");
  fputs("put", stdout), fputc('s', stdout), puts("");
  return fwrite("ab\n", 1, 3, stdout);
}
