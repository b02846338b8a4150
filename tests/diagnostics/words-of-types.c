int main() {
  unsigned float a;
  static extern int b;
  int c = (int d) 1;
  return 0;
}
int f(static int e) { return e; }
