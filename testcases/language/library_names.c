// A program may use the names of the C library, of the runtime library, and of registers.
int stdout = 1, exec = 2, v0 = 3, put_int = 4, __toyc_data = 5, _IO_2_1_stdout_ = 1;

void putchar(int c) { putch(c); }
int malloc(int n) { return n + 1; }
int getch() { return 65; }
int s1() { return 1; }
int v() { return 2; }
int vcc_lo() { return 3; }
int null() { return 4; }
int off() { return 5; }
int abs(int n) { return n - 1; }
int max(int n) { return n; }
int or(int n) { return n; }
float sqrtf(float x) { return x; }
int true() { return 6; }

int main() {
  putchar(getch());
  putint(stdout + exec + v0 + put_int + __toyc_data + malloc(0) + sqrtf(16));
  return s1() + v() + vcc_lo() + null() + off() + abs(-1) + max(1) + or(1) + true();
}
