int main() {
  int x = 2 * ;
  putint(x + );
  if (x == ) x = 1;
  return x;
}
