// scanf's conversions, and the other ways to read.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int a, b, count, taken;
  long wide;
  unsigned mask;
  short half;
  float f;
  double d;
  char c, word[16], line[32];

  count = scanf("%d,%d %ld %x %hd", &a, &b, &wide, &mask, &half);
  printf("%d: %d %d %ld %u %d\n", count, a, b, wide, mask, half);
  count = scanf("%f%lf %c%3s%15s", &f, &d, &c, word, line);
  printf("%d: %.9g %.17g %c %s %s\n", count, f, d, c, word, line);
  count = scanf("%i %i %*d %2d%% %[^,],%[a-c]%n", &a, &b, &taken, line, word, &count);
  printf("%d: %d %d %d <%s> %s\n", count, a, b, taken, line, word);
  printf("%d ", scanf("%d", &a));
  ungetc('!', stdin);
  while (fgets(line, 8, stdin)) printf("<%s>", line);
  count = scanf("%d", &a);
  printf("\n%d %d %d\n", count, getchar(), feof(stdin) != 0);

  count = sscanf("12:34 rest", "%d:%d%n", &a, &b, &taken);
  printf("%d: %d %d %d\n", count, a, b, taken);
  char *end;
  wide = strtol("  -0x1fz", &end, 0);
  printf("%ld %s %ld %lu %d\n", wide, end, strtol("99999999999999999999", NULL, 10), strtoul("777", NULL, 8), atoi("12abc"));
  d = strtod("2.5e+x", &end);
  printf("%g %s %g\n", d, end, atof("-1e3"));
}
