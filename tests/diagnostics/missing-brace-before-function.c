int twice(int x) {
  if (x) {
    x = x * 2;
  return x;
}

int main() {
  return twice(2);
}
