int main() {
  putch('ab');
  putch('\q');
}
