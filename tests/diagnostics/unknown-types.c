int main() {
  bool done = 0;
  string name;
  return done;
}
