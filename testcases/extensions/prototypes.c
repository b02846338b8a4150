int is_odd(int);
int total(int count, int values[]);

int is_even(int n) { return n == 0 ? 1 : is_odd(n - 1); }
int is_odd(int n) { return n == 0 ? 0 : is_even(n - 1); }

int main(void) {
  int rows[][2] = {{1, 2}, {3, 4}, {5}};
  printf("%d %d %d\n", is_even(10), is_odd(10), total(2, rows[1]) + total(2, rows[2]));
  return 0;
}

int total(int count, int values[]) {
  int sum = 0;
  while (count--) sum += values[count];
  return sum;
}
