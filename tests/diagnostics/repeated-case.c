int main() {
  switch (getint()) { case 1: case 2 - 1: break; }
}
