// Searches that leave early, and stores through a table of indices.
int keys[4000], place[4000], shuffled[4000], seen[4096];

int find(int key, int n) {
  int i = 0;
  while (i < n) {
    if (shuffled[i] == key) return i;
    i = i + 1;
  }
  return -1;
}

int main() {
  int n = getint(), queries = getint(), sum = 0;
  for (int i = 0; i < n; i++) {
    keys[i] = i * 7919 % 100003;
    place[i] = i * 1237 % n;
  }
  for (int i = 0; i < n; i++) shuffled[place[i]] = keys[i];
  for (int i = 0; i < n; i++) seen[keys[i] % 4096] += i;
  for (int q = 0; q < queries; q++) sum = sum + find(keys[q * 31 % n] + q % 2, n);
  for (int i = 0; i < 4096; i++) sum = sum + seen[i] % 7;
  putint(sum);
  putch(10);
  return 0;
}
