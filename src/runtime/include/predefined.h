#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __LP64__ 1
#define __toyc__ 1
#define __DATE__ "??? ?? ????"
#define __TIME__ "??:??:??"
#define __builtin_expect(value, expected) (value)
