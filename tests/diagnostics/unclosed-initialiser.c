int main() {
  int a[2] = {1, 2;
  return a[0];
}
