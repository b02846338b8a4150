#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void __assert_fail(const char *claim, const char *file, unsigned line, const char *function) {
  fprintf(stderr, "%s:%d: Assertion `%s' failed.\n", file, line, claim);
  abort();
}

int abs(int n) { return n < 0 ? -n : n; }
long labs(long n) { return n < 0 ? -n : n; }
long long llabs(long long n) { return labs(n); }

static int digit_value(int c) { return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 36; }

/* A number that is out of range becomes the nearest that is in it. */
static unsigned long read_integer(const char *text, char **end, int base, int is_signed) {
  const char *at = text;
  while (isspace(*at)) at++;
  int is_negative = *at == '-', overflows = 0;
  at += is_negative || *at == '+';
  if ((base == 0 || base == 16) && *at == '0' && tolower(at[1]) == 'x' && isxdigit(at[2]))
    at += 2, base = 16;
  if (base == 0) base = *at == '0' ? 8 : 10;

  const char *first = at;
  unsigned long value = 0, most = is_signed ? LONG_MAX + (unsigned long)is_negative : ULONG_MAX;
  for (int digit; (digit = digit_value(*at)) < base; at++) {
    overflows |= value >> 56 && value > (most - digit) / base;
    value = value * base + digit;
  }
  if (end) *end = (char *)(at == first ? text : at);
  return overflows ? most : is_negative ? -value : value;
}

long strtol(const char *text, char **end, int base) { return read_integer(text, end, base, 1); }
long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
unsigned long strtoul(const char *text, char **end, int base) { return read_integer(text, end, base, 0); }
unsigned long long strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return atol(text); }
int atoi(const char *text) { return atol(text); }

static const char *after_digits(const char *at, int base) {
  while (digit_value(*at) < base) at++;
  return at;
}

/* Where the number ends that starts at `first`, after its sign. That is `first` if there is none. */
static const char *end_of_float(const char *first) {
  const char *at = first;
  if (!strncasecmp(at, "inf", 3)) return at + (strncasecmp(at, "infinity", 8) ? 3 : 8);
  if (!strncasecmp(at, "nan", 3)) {
    if (at[3] != '(') return at + 3;
    for (at += 4; isalnum(*at) || *at == '_';) at++;
    return *at == ')' ? at + 1 : first + 3;
  }
  int base = 10;
  if (*at == '0' && tolower(at[1]) == 'x' && isxdigit(at[2 + (at[2] == '.')])) base = 16, at += 2;
  if (digit_value(at[*at == '.']) >= base) return first;
  at = after_digits(at, base);
  if (*at == '.') at = after_digits(at + 1, base);
  if (tolower(*at) != (base == 16 ? 'p' : 'e')) return at;
  const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
  return isdigit(*exponent) ? after_digits(exponent, 10) : at;
}

/* `sscanf` cannot give back the `e+` of `1e+`, so it is told how long the number is. */
static void read_float(const char *text, char **end, const char *conversion, void *result) {
  const char *sign = text;
  while (isspace(*sign)) sign++;
  const char *first = sign + (*sign == '+' || *sign == '-'), *last = end_of_float(first);
  if (end) *end = (char *)(last == first ? text : last);
  if (last == first) return;
  char format[16];
  sprintf(format, "%%%d%s", (int)(last - sign), conversion);
  sscanf(sign, format, result);
}

double strtod(const char *text, char **end) {
  double value = 0;
  read_float(text, end, "lf", &value);
  return value;
}

float strtof(const char *text, char **end) {
  float value = 0;
  read_float(text, end, "f", &value);
  return value;
}

double atof(const char *text) { return strtod(text, NULL); }

/* The same numbers as glibc's: each is the sum of those 3 and 31 places before it. */
static unsigned recent[31];
static int oldest = -1;

int rand(void) {
  if (oldest < 0) srand(1);
  unsigned sum = recent[oldest] += recent[(oldest + 28) % 31];
  oldest = (oldest + 1) % 31;
  return sum >> 1;
}

void srand(unsigned seed) {
  int word = recent[0] = seed ? seed : 1;
  for (int i = 1; i < 31; i++) {
    word = 16807 * (word % 127773) - 2836 * (word / 127773);
    recent[i] = word += word < 0 ? INT_MAX : 0;
  }
  oldest = 3;
  for (int i = 0; i < 310; i++) rand();
}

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
