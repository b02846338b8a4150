// Shadowing, a variable named as a function, and declarations in dead code and in loops.
int x = 1;
int twice(int x) { return 2 * x; }

int main() {
  putint(x);
  int x = 2;
  {
    putint(x);
    float x = 3.5;
    int twice = x;
    putint(twice(twice));
  }
  while (x < 5) {
    int fresh[40] = {x};
    putint(fresh[0] + fresh[39]);
    fresh[39] = 100;
    x = x + 1;
    continue;
    int never = 0;
  }
  return x;
  int after = 1;
}
