#include <stdio.h>
struct pair { int first, second };
static count;
main() { return count; }
