// Data-dependent branches, on an array that is a parameter.
int numbers[2000];

void swap(int a[], int i, int j) {
  int t = a[i];
  a[i] = a[j];
  a[j] = t;
}

void sift(int a[], int at, int end) {
  while (at * 2 + 1 < end) {
    int child = at * 2 + 1;
    if (child + 1 < end && a[child] < a[child + 1]) child++;
    if (a[at] >= a[child]) return;
    swap(a, at, child);
    at = child;
  }
}

int main() {
  int n = getint(), sum = 0;
  for (int i = 0; i < n; i++) numbers[i] = (i * 7919 + 13) % 2003;
  for (int i = n / 2 - 1; i >= 0; i--) sift(numbers, i, n);
  for (int end = n - 1; end > 0; end--) {
    swap(numbers, 0, end);
    sift(numbers, 0, end);
  }
  for (int i = 0; i < n; i++) sum = (sum * 31 + numbers[i]) % 1000003;
  putint(sum);
}
