// Picks the large payments out of a ledger, and keeps their running balance.
int getint(void);
void putint(int);

struct payment { long cents; int account; char is_open; };
static struct payment ledger[2048];
static long large[2048], balance[2048];

int main(void) {
  int n = getint(), limits = getint();
  unsigned long digest = 0;
  for (int i = 0; i < n; i++) {
    ledger[i].cents = (i * 7919L % 1013 - 300) * 10000019;
    ledger[i].is_open = i % 7 != 0;
  }
  for (int limit = 0; limit < limits; limit++) {
    int count = 0;
    for (int i = 0; i < n; i++)
      if (ledger[i].is_open && ledger[i].cents > limit * 1000000000L) large[count++] = ledger[i].cents;
    long sum = 0;
    for (int i = 0; i < count; i++) balance[i] = sum += large[i];
    digest = digest * 31 + balance[count / 2] + count;
  }
  putint(digest >> 34);
  return 0;
}
