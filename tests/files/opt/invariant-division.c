// The one division that is left computes the inverse before the loop. A division that the loop may
// never reach stays where it is, since its divisor may be zero.
// RUN: toyc -O2 --stop-after=invariant-division --dialect c --verify-each %s
// CHECK:     @squares
// CHECK:     udiv i64 -1
// CHECK-NOT: urem
// CHECK:     @guarded
// CHECK-NOT: udiv
// CHECK:     urem
// CHECK:     @by_constant
// CHECK-NOT: urem
// CHECK:     ret
typedef unsigned long u64;
u64 squares(u64 x, u64 m, int n) {
  for (int i = 0; i < n; i++) x = x * x % m;
  return x;
}
u64 guarded(u64 x, u64 m, int n) {
  for (int i = 0; i < n; i++)
    if (x > 5) x = x * x % m;
  return x;
}
u64 by_constant(u64 x) { return x % 2305843009213693951; }
