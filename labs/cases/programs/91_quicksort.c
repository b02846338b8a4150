int values[32];

void sort(int a[], int low, int high) {
  if (low >= high)
    return;
  int pivot = a[(low + high) / 2], i = low, j = high;
  while (i <= j) {
    while (a[i] < pivot)
      i = i + 1;
    while (a[j] > pivot)
      j = j - 1;
    if (i <= j) {
      int t = a[i];
      a[i] = a[j];
      a[j] = t;
      i = i + 1;
      j = j - 1;
    }
  }
  sort(a, low, j);
  sort(a, i, high);
}

int main() {
  int n = getarray(values);
  sort(values, 0, n - 1);
  putarray(n, values);
  return 0;
}
