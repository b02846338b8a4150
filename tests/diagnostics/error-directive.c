#error "LIMIT is not set"
int main() {}
