// A call may overwrite every register, so `first` waits on the stack.
int main() {
  int first = getint();
  int second = getint();
  return first - second;
}
