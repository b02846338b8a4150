// Mixes two tracks of 16-bit samples with a fade, clips the sum, and measures it.
int getint(void);
void putint(int);

static short voice[4000], music[4000], mixed[4000];

static void mix(short *out, const short *a, const short *b, unsigned long n, int gain) {
  for (unsigned long i = 0; i < n; i++) {
    int sum = a[i] + (b[i] * gain >> 4);
    out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

int main(void) {
  int n = getint(), takes = getint(), peak = 0;
  long energy = 0;
  for (int i = 0; i < n; i++) voice[i] = i * 523, music[i] = i * i;
  for (int take = 0; take < takes; take++) {
    mix(mixed, voice, music, n, 3 * take + 2);
    for (const short *at = mixed; at != mixed + n; at++) {
      energy += *at * *at;
      if (*at > peak) peak = *at;
    }
  }
  putint(energy % 1000003 + peak);
  return 0;
}
