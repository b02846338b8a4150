// A callee that is given a function is inlined though it is not small, and then the function is too.
// RUN: toyc -O2 -emit-llvm --dialect c --verify-each %s
// CHECK:     define i32 @main(
// CHECK-NOT: @sort
// CHECK-NOT: @less
// CHECK-NOT: @greater
int getint(void);
int a[99], b[99];
static void sort(int *v, int n, int (*before)(int, int)) {
  for (int i = 0; i < n; i++) v[i] = getint();
  for (int gap = n / 2; gap > 0; gap /= 2)
    for (int i = gap; i < n; i++)
      for (int j = i; j >= gap && before(v[j], v[j - gap]); j -= gap) {
        int old = v[j];
        v[j] = v[j - gap], v[j - gap] = old;
      }
}
static int less(int x, int y) { return x < y; }
static int greater(int x, int y) { return x > y; }
int main(void) {
  sort(a, getint(), less);
  sort(b, getint(), greater);
  return a[0] + b[0];
}
