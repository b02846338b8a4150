// A walking pointer's distance from the start is no reason to stay on one lane.
// RUN: toyc -O3 -emit-llvm --dialect c --verify-each %s
// CHECK: llvm.masked
void number(int *begin, int *end) {
  for (int *p = begin; p < end; p++) *p = p - begin;
}
