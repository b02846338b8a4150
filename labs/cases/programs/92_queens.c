// Counts the ways to place n queens so that none attacks another.
int columns[8];

int place(int row, int n) {
  if (row == n)
    return 1;
  int ways = 0, column = 0;
  while (column < n) {
    int safe = 1, other = 0;
    while (safe && other < row) {
      int gap = columns[other] - column;
      if (gap == 0 || gap == row - other || gap == other - row)
        safe = 0;
      other = other + 1;
    }
    if (safe) {
      columns[row] = column;
      ways = ways + place(row + 1, n);
    }
    column = column + 1;
  }
  return ways;
}

int main() {
  putint(place(0, getint()));
  return 0;
}
