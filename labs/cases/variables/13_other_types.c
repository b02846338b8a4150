// A float and an array parameter, which is a pointer, are variables like any other.
float mean(int values[], int n) {
  float sum = 0;
  int i = 0;
  while (i < n) {
    sum = sum + values[i];
    i = i + 1;
  }
  return sum / n;
}

int main() {
  int values[4] = {3, 4, 8, 10};
  int scaled = mean(values, 4) * 100;
  putint(scaled);
  return 0;
}
