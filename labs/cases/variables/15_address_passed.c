// The callee changes `count` through its address, so `count` stays in memory. `step` need not.
void add(int *to, int amount) {
  *to = *to + amount;
}

int main() {
  int count = 1, step = getint();
  add(&count, step);
  putint(count);
  return 0;
}
