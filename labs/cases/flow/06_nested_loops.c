// `step` is read only in the inner loop, so both loops must carry it round.
int main() {
  int n = getint(), step = getint(), total = 0, row = 0;
  while (row < n) {
    int column = 0;
    while (column <= row) {
      total = total + step * column + row;
      column = column + 1;
    }
    row = row + 1;
  }
  putint(total);
  return 0;
}
