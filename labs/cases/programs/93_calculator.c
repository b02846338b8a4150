// Works out a line of sums, products and brackets, by recursive descent.
int next;

int sum(int depth);

int factor(int depth) {
  int value = 0;
  if (next == '(') {
    next = getch();
    value = sum(depth + 1);
    next = getch();
    return value;
  }
  while (next >= '0' && next <= '9') {
    value = value * 10 + next - '0';
    next = getch();
  }
  return value;
}

int sum(int depth) {
  int total = 0, sign = 1, product = factor(depth);
  while (next == '+' || next == '-' || next == '*') {
    int op = next;
    next = getch();
    int value = factor(depth);
    if (op == '*') {
      product = product * value;
      continue;
    }
    total = total + sign * product;
    product = value;
    if (op == '+')
      sign = 1;
    else
      sign = -1;
  }
  return total + sign * product;
}

int main() {
  next = getch();
  putint(sum(0));
  return 0;
}
