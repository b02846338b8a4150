// What the machine does in one instruction for C's types, and a constant that leaves its loop.
// RUN: toyc -O2 -S --dialect c --verify-each %s
// CHECK:     products:
// CHECK:     global_load_i16
// CHECK:     v_mad_i32_i24
// CHECK:     whole_product:
// CHECK-NOT: v_add3
// CHECK:     v_mul_hi_i32
// CHECK:     long_difference:
// CHECK:     v_sub_co_u32
// CHECK:     clamped:
// CHECK:     v_med3_i32
// CHECK:     magnitude:
// CHECK:     v_max_i32
// CHECK:     counted:
// CHECK:     v_add_co_ci_u32
// CHECK:     two_doubles:
// CHECK:     global_load_b128
// CHECK:     halved:
// CHECK:     0x3fb99999
// CHECK:     .LBB
// CHECK-NOT: 0x3fb99999
// CHECK:     v_mul_f64
int products(const short *a, int sum) { return sum + a[0] * a[4]; }
long whole_product(int a, int b) { return (long)a * b; }
long long_difference(long a, long b) { return a - b; }
int clamped(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }
int magnitude(int x) { return x < 0 ? -x : x; }
int counted(int n, int x) { return x > 3 ? n + 1 : n; }
double two_doubles(const double *a) { return a[0] + a[1]; }
double halved(double x) {
  do x *= 0.1; while (x > 1);
  return x;
}
