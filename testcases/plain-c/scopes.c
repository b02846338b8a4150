// How far enumerators and tags reach.
#include <stdio.h>

enum { SIZE = 1 };

int of_parameter(enum { SIZE = 20 } extra, struct box { enum { INNER = 300 } kind; } *unused) {
    struct box own = {INNER};
    return SIZE + extra + own.kind;
}

int main(void) {
    if (sizeof(enum { SIZE = 2 })) printf("%d ", SIZE);
    while (!sizeof(enum { SIZE = 3 })) {}
    switch (sizeof(enum { SIZE = 4 })) { case SIZE: printf("four "); }
    printf("%d %d\n", SIZE, of_parameter(5, 0));
}
