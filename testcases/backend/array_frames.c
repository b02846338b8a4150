// Local arrays in recursion, rows passed as arguments, and an index below the row's start.
int sum_above(int row[], int width) { return row[-width] + row[0]; }

int nest(int depth, int outer[][3]) {
  int grid[2][3] = {{depth}, {outer[1][0] + 1}}, room[3000];
  room[2999] = depth;
  if (depth == 0) return sum_above(outer[1], 3);
  return nest(depth - 1, grid) + room[2999] + grid[1][0];
}

int main() {
  int start[2][3] = {};
  putint(nest(getint(), start));
  return 0;
}
