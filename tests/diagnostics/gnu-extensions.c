int main() {
  int x = ({ 1; });
  x = x ?: 2;
  switch (x) { case 1 ... 3: break; }
  return x;
}
struct empty {};
