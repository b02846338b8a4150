// `&&` and `||` are branches too.
int days(int year) {
  int count = 365;
  if (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
    count = count + 1;
  return count;
}

int main() {
  putint(days(1900) - days(2000));
  putint(days(2024) - days(2023));
  return 0;
}
