// Bit operations made of arithmetic, as programs in plain SysY have them.
int exclusive_or(int a, int b) {
  int result = 0, bit = 1;
  while (a > 0 || b > 0) {
    if (a % 2 != b % 2) result = result + bit;
    a = a / 2;
    b = b / 2;
    bit = bit * 2;
  }
  return result;
}

int main() {
  int n = getint(), state = 65535;
  for (int i = 0; i < n; i++) {
    state = exclusive_or(state, i % 256);
    for (int bit = 0; bit < 8; bit++) state = state % 2 ? exclusive_or(state / 2, 40961) : state / 2;
  }
  putint(state);
}
