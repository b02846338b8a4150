// Each trip sorts an array of its own.
int signal[3000], smooth[3000];

int median(int at) {
  int window[9];
  for (int k = 0; k < 9; k++) window[k] = signal[at + k - 4];
  for (int k = 1; k < 9; k++) {
    int value = window[k], place = k;
    while (place > 0 && window[place - 1] > value) {
      window[place] = window[place - 1];
      place = place - 1;
    }
    window[place] = value;
  }
  return window[4];
}

int main() {
  int n = getint();
  for (int i = 0; i < n; i++) signal[i] = i * i % 1009 * 31 % 257;
  for (int i = 4; i < n - 4; i++) smooth[i] = median(i);
  int sum = 0;
  for (int i = 0; i < n; i++) sum = sum + smooth[i] * (i % 13);
  putint(sum);
  putch(10);
  return 0;
}
