#include <stdio.h>
int main() { puts(ANSWER); }
