// In SysYF an inner brace starts at the next row, and may run over into the one after.
int global[5][2] = {1, {2, 3}, {4}, {5, 6, 7}};

int main() {
  int one = 1;
  int local[5][2] = {one, {2, 3}, {4}, {5, 6, 7}};
  int cube[2][2][2] = {{1, 2, {3}}, 4, 5, {6}};
  float empty[2][1] = {{}, {2}};
  putarray(10, global);
  putarray(10, local);
  putarray(8, cube);
  putfloatarray(2, empty);
  return 0;
}
