int f(int n) {
  int n = 1;
  return n;
}
int main() { return f(1); }
