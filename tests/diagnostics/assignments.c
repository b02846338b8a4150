const int LIMIT = 10;
int main() {
  int a[2], b[2] = {};
  a = b;
  LIMIT++;
  a[0] + 1 = 2;
}
