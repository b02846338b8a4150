// Packed structures, and alignments that are asked for.
#include <stdio.h>

#pragma pack(push, 2)
struct by_two { char c; long l; };
#pragma pack(pop)
struct pair { int first, second; };
struct __attribute__((packed)) header {
    char tag;
    double real;
    const char *text;
    short rows[2][2];
    struct pair pair;
    unsigned odd : 7;
    long long_bits : 64;
};
struct roomy { char c; _Alignas(32) char d; int e __attribute__((packed)); };
enum __attribute__((packed)) small { TINY = 200 };

struct header global[2] = {{1, 2.5, "abc", {{3, 4}, {5, 6}}, {7, 8}, 9, -10}, {.text = "def" + 1}};
char before = 1;
_Alignas(64) char line = 2;

void show(struct header *h) {
    printf("%d %g %s %d %d %d %ld\n", h->tag, h->real, h->text, h->rows[1][0], h->pair.second,
           h->odd, h->long_bits);
}

int is_aligned(void *address, int bytes) { return (unsigned long)address % bytes == 0; }

int nested(int depth) {
    char odd[3] = "x";
    struct roomy own;
    _Alignas(128) char far = 0;
    return is_aligned(&own, 32) + is_aligned(&far, 128) + is_aligned(odd, 1) + (depth ? nested(depth - 1) : 0);
}

int main(void) {
    printf("%d %d %d %d %d\n", (int)sizeof(struct by_two), (int)sizeof(struct header),
           (int)sizeof(struct roomy), (int)_Alignof(struct roomy), (int)sizeof(enum small));
    struct header local = {11, 0.25, "ghi", .pair = global[0].pair};
    local.real *= 2;
    local.text++;
    for (int i = 0; i < 2; i++) local.rows[i][0] = 12 + i;
    local.long_bits = global[0].long_bits * 1000000007;
    show(global);
    show(global + 1);
    show(&local);
    printf("%d %d\n", is_aligned(&line, 64), nested(3));
}
