// A counter of 64 bits becomes an int, also if it falls or is tested with an offset. Then lanes can share the loop.
// RUN: toyc -O3 -emit-llvm --dialect c --verify-each %s
// CHECK: @inner_cells(
// CHECK: add <32 x i32>
// CHECK: @windows(
// CHECK: add <32 x i32>
// CHECK: @backwards(
// CHECK: mul <32 x i32>
// CHECK: @count_down(
// CHECK: xor <32 x i32>
typedef unsigned long size;
void inner_cells(int *a, int *b, size n) { for (size i = 1; i + 1 < n; i++) a[i] = b[i - 1] + b[i + 1]; }
void windows(int *a, int *b, size n, size w) { for (size i = 0; i + w <= n; i++) a[i] = b[i] + b[i + w - 1]; }
void backwards(int *a, int *b, size n) { for (size i = n; i-- > 0;) a[i] = b[i] * b[i]; }
void count_down(int *a, int *b, size n) { while (n--) *a++ ^= *b++; }
