// A structure's fields are passed in place of its address, unless another pointer could change them.
// RUN: toyc -O2 -emit-llvm --dialect c --verify-each %s
// CHECK:     @width.byaddress1(i32 %arg
// CHECK-NOT: load
// CHECK:     @after_change(%struct.span* %arg0, %struct.span* %arg1
struct span { int from, to; };
int getint(void);
int width(struct span it) {
  if (it.to - it.from < 2) return 1;
  return width((struct span){it.from + 1, it.to}) * width((struct span){it.from, it.to - 1});
}
int after_change(const struct span *read, struct span *written, int times) {
  written->to++;
  struct span next = *read;
  return times ? read->to * after_change(&next, &next, times - 1) * after_change(&next, written, 0) : 1;
}
int main(void) {
  struct span it = {getint(), getint()};
  return width(it) + after_change(&it, &it, getint());
}
