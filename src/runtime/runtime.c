/* The DIALECT runtime library. Link it with the IR that toyc writes:
 *     clang prog.ll runtime.c -o prog
 */
#include <stdio.h>
#include <sys/time.h>

/* As in the library of BUAA's course. */
enum { TAKES_END_OF_LINE = IS_BUAA };

int getint(void) {
  int value, next;
  if (scanf("%d", &value) != 1) value = 0;
  if (TAKES_END_OF_LINE) {
    while ((next = getchar()) == ' ' || next == '\t' || next == '\r') {}
    if (next != '\n') ungetc(next, stdin);
  }
  return value;
}

float getfloat(void) {
  float value = 0;
  return scanf("%f", &value) == 1 ? value : 0;
}

int getch(void) { return getchar(); }

int getarray(int *array) {
  int length = getint();
  for (int i = 0; i < length; i++) array[i] = getint();
  return length;
}

int getfarray(float *array) {
  int length = getint();
  for (int i = 0; i < length; i++) array[i] = getfloat();
  return length;
}

void putint(int value) { printf("%d", value); }

void putfloat(float value) { printf("%a", value); }

void putch(int value) { putchar(value); }

/* A program may have its own. */
__attribute__((weak)) void putstr(const char *text) { fputs(text, stdout); }

void putarray(int length, int *array) {
  printf("%d:", length);
  for (int i = 0; i < length; i++) printf(" %d", array[i]);
  putchar('\n');
}

void putfarray(int length, float *array) {
  printf("%d:", length);
  for (int i = 0; i < length; i++) printf(" %a", array[i]);
  putchar('\n');
}

/* Every timed stretch counts in the total; the first MAX_TIMERS also get a line of their own. */
enum { MAX_TIMERS = 1024 };
static struct { int from, to; long long micros; } timers[MAX_TIMERS];
static int timer_count, start_line;
static long long start_micros, total_micros;

static long long now(void) {
  struct timeval time;
  gettimeofday(&time, NULL);
  return time.tv_sec * 1000000LL + time.tv_usec;
}

__attribute__((constructor)) static void start_clock(void) { start_micros = now(); }

void _sysy_starttime(int line) {
  start_line = line;
  start_micros = now();
}

void _sysy_stoptime(int line) {
  long long micros = now() - start_micros;
  total_micros += micros;
  if (timer_count == MAX_TIMERS) return;
  timers[timer_count].from = start_line;
  timers[timer_count].to = line;
  timers[timer_count++].micros = micros;
}

static void print_duration(long long micros) {
  long long seconds = micros / 1000000;
  fprintf(stderr, "%lldH-%lldM-%lldS-%lldus\n", seconds / 3600, seconds / 60 % 60, seconds % 60,
          micros % 1000000);
}

__attribute__((destructor)) static void report_timers(void) {
  if (timer_count == 0) return;
  for (int i = 0; i < timer_count; i++) {
    fprintf(stderr, "Timer@%04d-%04d: ", timers[i].from, timers[i].to);
    print_duration(timers[i].micros);
  }
  fprintf(stderr, "TOTAL: ");
  print_duration(total_micros);
}
