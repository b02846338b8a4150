int main() {
  int x = 1
  int y = (x + 2;
  y = x + ;
  if x > y { return 1; }
  return y
}
