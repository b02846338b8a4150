// The layout, promotions and initialisers of bit-fields.
#include <stdio.h>

struct flags { unsigned low : 3; int signed_part : 5; _Bool on : 1; unsigned : 0; unsigned full : 32; };
struct straddle { char c; int a : 20, : 2, b : 20; unsigned long wide : 50; };
union view { struct flags flags; unsigned char bytes[8]; };

union view global = {{9, -3, 4, 0xdeadbeef}};
struct straddle table[2] = {{1, -2, 3, 4}, [1].b = -7, 1ul << 49};

int main(void) {
    printf("%d %d\n", (int)sizeof(struct flags), (int)sizeof table);
    for (int i = 0; i < 8; i++) printf("%02x", global.bytes[i]);
    printf(" %d %d %lx\n", table[0].a, table[1].b, (unsigned long)table[1].wide);

    struct flags unset, given = {.on = 0.5, .signed_part = 17};
    unset.low = 7;
    unset.signed_part = 15;
    printf("%d %d %d %d\n", given.on, given.signed_part, given.low - 1 < 0, given.full - 1 < 0);
    printf("%d ", unset.low++);
    printf("%d ", unset.signed_part += 1);
    printf("%d %d\n", unset.low, given.low = 12);
    // An unsigned field of more than 32 bits wraps at its own width.
    struct straddle s = {.wide = 3};
    printf("%lx %lx %lx ", (long)(s.wide - 4), (long)~s.wide, (long)(s.wide << 49));
    printf("%d %d %lx\n", s.wide < -1, s.wide < -1l, (long)((s.wide ? -1 : s.wide) / 2 + 1l));

    struct flags copy = unset;
    return copy.signed_part / 2 == -8;
}
