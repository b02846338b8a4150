// C forbids all of this, but gcc only warns.
#include <stdio.h>

int nothing(int early) {
    if (early) return;
    return 4;
}

int main(void) {
    unsigned char *text = "toy";
    int words[2] = {0x01020304, 5, 6};
    short *halves = words;
    long address = words;
    int *again = address + 4;
    void *raw = words;
    char cut[2] = "abc";
    struct { int count; char rest[0]; } header;
    printf("%d %d %d %d\n", text[1], halves[1], *again, *(char *)(raw + 2));
    printf("%d %d %d\n", halves == words, again == 7, (int)(raw + 3 - raw));
    printf("%d %c %d\n", (int)sizeof header, cut[1], *(short *)(*again ? halves : again));
    nothing(1);
    *again ? greet("early", 'c') : greet("late", 'd');
    return twice(21);
}

void greet(const char *when, int letter) { printf("%s %c\n", when, letter); }
int twice(int x) { return 2 * x; }
