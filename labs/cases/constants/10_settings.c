// A checksum with settings, most of whose code they turn off.
int data[64];

int checksum(int n) {
  int reversed = 0, rounds = 2, modulus = 250 + 1, salted = rounds > 4;
  int sum = 0, round = 0;
  while (round < rounds) {
    int i = 0;
    while (i < n) {
      int at = i;
      if (reversed)
        at = n - 1 - i;
      if (salted && at % 2 == 0)
        modulus = modulus + 2;
      sum = (sum * (rounds + 29) + data[at]) % modulus;
      i = i + 1;
    }
    round = round + 1;
  }
  return sum;
}

int main() {
  int n = getarray(data);
  putint(checksum(n));
  putch(32);
  putint(checksum(n / 2));
  return 0;
}
