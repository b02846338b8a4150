// Constant expressions: sizes, elements of constant arrays, conversions, and short circuits.
const int ROWS = 2, SHAPE[2][2] = {{ROWS + 1}, {4, 5}};
const int BIG = 1e9, CUT = -2.75;
const float THIRD = 10 / 3, HALF = 1 / 2.;
int sized[SHAPE[0][0] + SHAPE[0][1]] = {BIG / 1000, CUT, SHAPE[1][1] % 3};
int decided = 0 && 1 / 0, compared = 2 < 3 == 1;

int main() {
  const int local[3] = {ROWS, 0x10, 010};
  int i = 2, nothing[2][0] = {{}, {}};
  putarray(3, sized);
  putint(local[i] + local[1] + decided + compared);
  putch(32);
  putfloat(THIRD + HALF);
  putch(32);
  putint(-2147483648 - 1--i - i + --ROWS - 2);
  return - -!i + 300;
}
