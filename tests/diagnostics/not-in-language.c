#include <pthread.h>
struct flags { int low : 3; };
long double wide;
int sum(int count, ...) { return 0; }
int main() { return 0; }
