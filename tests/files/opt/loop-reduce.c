// A product of the counter becomes a sum, but a constant stride is left to the address.
// RUN: toyc -O2 --stop-after=loop-reduce --dialect c %s | toyc -x ir --run-pass=adce --verify-each -
// CHECK:     @column
// CHECK:     phi
// CHECK-NOT: mul
// CHECK:     @every_third
// CHECK:     phi
// CHECK:     mul
int column(const int *a, int n, int j) {
  int sum = 0;
  for (int k = 0; k < n; k++) sum += a[k * n + j];
  return sum;
}
int every_third(const int *a, int n) {
  int sum = 0;
  for (int k = 0; k < n; k++) sum += a[k * 3];
  return sum;
}
