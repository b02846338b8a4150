#include <stdio.h>
int pair[2] = {1, 2, 3};
