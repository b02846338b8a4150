#ifndef _TIME_H
#define _TIME_H

#include <stddef.h>

#define CLOCKS_PER_SEC 1000000L

typedef long time_t;
typedef long clock_t;

time_t time(time_t *now);
clock_t clock(void);

#endif
