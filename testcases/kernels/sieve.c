// Stores with a stride, and a local array that starts as zeros.
int count_primes(int n) {
  int is_composite[5000] = {}, count = 0;
  for (int i = 2; i < n; i++) {
    if (is_composite[i]) continue;
    count++;
    for (int j = i * i; j < n; j += i) is_composite[j] = 1;
  }
  return count;
}

int main() {
  int sum = 0;
  for (int n = getint(); n > 0; n -= 250) sum += count_primes(n);
  putint(sum);
}
