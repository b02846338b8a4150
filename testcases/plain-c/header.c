// A standard header makes a file plainly C: its literals, braces and line ends are C's.
#include <stdio.h>

int modulus = 1e9 + 7;
int rows[3][2] = {1, {2}, 3};

int main(void) {
    int count = 1;
    // The next line is part of this comment. \
    count = 2;
    printf("%d %d %d\n", modulus, count, 0x80000000 > 0);
    printf("%d %d %d %d\n", rows[0][1], rows[1][0], (int)sizeof 0.1, 'ab');
    return 4294967295 / 2 == 2147483647;
}
