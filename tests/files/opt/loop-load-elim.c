// What the trip before has stored is not loaded, unless another store may have changed it.
// RUN: toyc -O2 --stop-after=loop-load-elim --dialect c --verify-each %s
// CHECK:     @fade(
// CHECK:     phi float
// CHECK-NOT: load
// CHECK:     store
// CHECK:     @fade_and_clear(
// CHECK-NOT: phi float
// CHECK:     store float 0
void fade(float *a, int n) { for (int i = 1; i < n; i++) a[i] = a[i - 1] * 0.75f; }
void fade_and_clear(float *a, float *b, int n) { for (int i = 1; i < n; i++) a[i] = a[i - 1] * 0.75f, b[i] = 0; }
