// `exit` runs the handler, which reads the globals. So the stores before it are not dead, and the
// counter must be in memory.
#include <stdio.h>
#include <stdlib.h>

int stage, trips;

void report(void) { printf("%d %d\n", stage, trips); }

// It calls itself, and so is not inlined.
void leave_at(int left) {
  if (left == 0) exit(0);
  if (left < 0) leave_at(left + 1), leave_at(left + 2);
}

int main(void) {
  atexit(report);
  for (int left = 50;; left--) {
    stage = 1;
    trips++;
    leave_at(left);
    stage = 2;
  }
}
