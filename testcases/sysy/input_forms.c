// The forms of number that scanf reads, and what happens when the input ends.
float values[16];
int matrix[2][2];

int main() {
  starttime();
  putfarray(getfarray(values), values);
  putarray(getarray(matrix), matrix);
  putint(getch());
  putint(getch());
  putint(getint());
  stoptime();
  return 0;
}
