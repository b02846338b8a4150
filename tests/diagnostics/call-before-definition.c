int main() { return twice(2); }
int twice(int x) { return 2 * x; }
