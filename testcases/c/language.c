// The parts of C that SysY lacks.
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define COLOURS(X) X(RED) X(GREEN) X(BLUE)
#define AS_NAME(colour) #colour,
#define AS_CONSTANT(colour) COLOUR_##colour,
#define SHOW(format, ...) printf(format "\n", __VA_ARGS__)
#if defined(SHOW) && 1 + 1 == 2
enum colour { COLOURS(AS_CONSTANT) COLOUR_COUNT = 10 };
#else
#error "the condition holds"
#endif

static const char *const names[] = {COLOURS(AS_NAME)};

struct point { double x, y; };
struct shape {
  char tag;
  union {
    struct { struct point centre; float radius; } circle;
    struct point corners[2];
  };
  const char *name;
};

static struct point middle(struct shape shape) {
  if (shape.tag == 'c') return shape.circle.centre;
  shape.corners[0].x += shape.corners[1].x;
  return (struct point){shape.corners[0].x / 2, .y = (shape.corners[0].y + shape.corners[1].y) / 2};
}

static int next_ticket(void) {
  static int ticket = 100;
  return ticket++;
}

/* Duff's device: a loop with four ways in. */
static void copy(short *to, const short *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3: *to++ = *from++;
    case 2: *to++ = *from++;
    case 1: *to++ = *from++;
    } while (--rounds > 0);
  }
}

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
typedef int operation(int, int);
static operation *choose(bool adds) { return adds ? add : &subtract; }

int matrix[3][4] = {[1] = {[2] = 5, 6}, 7}, *inside = &matrix[1][2], (*row)[4] = matrix + 2;

int main(void) {
  struct shape shapes[] = {{'c', .circle = {{1, 2}, 3}, .name = "circle"}, {.tag = 'r', .corners = {{0, 0}, {5, 1}}}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) SHOW("%g %g", middle(shapes[i]).x, middle(shapes[i]).y);
  SHOW("%zu %zu %g %d", sizeof(struct shape), offsetof(struct shape, name), shapes[1].corners[0].x, !shapes[1].name);
  SHOW("%s %d", names[COLOUR_BLUE], COLOUR_COUNT);
  next_ticket();
  SHOW("%d %d %d", next_ticket(), choose(2)(3, 4), (*choose(false))(3, 4));
  SHOW("%d %d %td", inside[1], **row, *row - inside);

  short from[7] = {1, 2, 3, 4, 5, 6, -7}, to[7];
  copy(to, from, 7);
  unsigned char byte = 200;
  signed char small = byte;
  SHOW("%d %d %d %d %u", to[6], byte + byte, small, -1 < 1u, -1u >> 28);
  int tries = 0;
again:
  if (++tries < 3) goto again;
  return tries;
}
