extern const int size;
int twice() { return 2 * size; }
const int size = 21;
int main() { return twice(); }
