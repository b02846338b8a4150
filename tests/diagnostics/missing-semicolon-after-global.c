int count
const int LIMIT = 3
int main() { return count + LIMIT; }
