#include <pthread.h>
struct flags { int low : 3; };
long double wide;
int main() { return 0; }
