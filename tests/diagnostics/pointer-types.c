int main() {
  long x = 0;
  int *p = &x;
}
