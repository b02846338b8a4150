#include <stdio.h>
#include <string.h>

struct entry { char name[6]; long cents; struct entry *next; };

static long total(const struct entry *entry) {
    return entry ? entry->cents + total(entry->next) : 0;
}

int main(void) {
    struct entry rent = {"rent", -4294967296L}, pay = {"pay", 0, &rent};
    long (*sum)(const struct entry *) = total;
    scanf("%ld", &pay.cents);
    printf("%s %zu %.2f\n", pay.next->name, strlen(pay.name), sum(&pay) / 100.0);
    return 3;
}
