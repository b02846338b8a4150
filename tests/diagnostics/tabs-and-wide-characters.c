int main() {
	/* 计算 */	return x;
}
