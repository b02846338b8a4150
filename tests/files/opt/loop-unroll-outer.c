// A loop over a table of constants goes, though it has a loop inside it, and so does the table.
// RUN: toyc -O2 -emit-llvm --dialect c --verify-each %s
// CHECK:     @digits
// CHECK-NOT: load
// CHECK:     lshr i32
// CHECK:     , 4
static const int widths[2] = {3, 4};
int digits(unsigned number) {
  int count = 0;
  for (int k = 0; k < 2; k++)
    for (unsigned rest = number; rest; rest >>= widths[k]) count++;
  return count;
}
