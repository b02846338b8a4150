// A test of the upper words leads to a division of 32 bits.
// RUN: toyc -O2 -emit-llvm --dialect c --verify-each %s
// CHECK: lshr i64
// CHECK: urem i32
// CHECK: srem i64
// CHECK: phi i64
long rest(long a, long b) { return a % b; }
