// In SysY, as in C, a brace in mid-row holds one scalar.
int global[2][3] = {1, {2}, 3, {4}};

int main() {
  int local[2][2][2] = {1, 2, {3}, {{4}, 5}}, scalar = {9};
  putarray(6, global);
  putarray(8, local);
  return scalar;
}
