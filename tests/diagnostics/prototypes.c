int half(int x);
int missing(void);
float half(float x) { return x / 2; }
int main() { return missing(); }
