// Designators in unions and structures, in static memory and in a function.
#include <stdio.h>

union number { long whole; int halves[2]; struct { char low, high; } bytes; };
struct point { int x, y; };
struct line { struct point from, to; };

#define CASES(storage)                                                                   \
    storage union number later[3] = {{.bytes = {1, 2}}, {3}, {4}};                       \
    storage union number changed = {.whole = -1, .halves[1] = 6};                        \
    storage union number kept = {.halves[0] = 7, .halves[1] = 8};                        \
    storage union number first[1] = {-1, [0].bytes.high = 9};                            \
    storage struct line of_literal = {(struct point){1, 2}, {3, 4}};                     \
    printf("%ld %ld %d %d %lx %d\n", later[1].whole, later[2].whole, changed.halves[0], \
           kept.halves[0], first[0].whole, of_literal.from.y)

int main(void) {
    { CASES(static); }
    { CASES(auto); }
    struct point p = {5, 6};
    struct line replaced = {.from = p, .from.x = 7};
    printf("%d %d\n", replaced.from.x, replaced.from.y);

    // The literal reads what it held on the trip before.
    for (struct point *q = &p; q->x < 9; q = &(struct point){q->x + 1, q->y * 2}) printf("%d ", q->y);

    volatile int watched[1];
    const int *fixed = &p.x;
    printf("%d %d %d\n", _Generic(&p.x, int *: 1, volatile int *: 2),
           _Generic(watched, volatile int *: 2, int *: 1),
           _Generic(p.x ? &p.y : fixed, int *: 1, const int *: 3));
}
