// Wrong: multiplies two remainders in 32 bits.
#include <cstdlib>
#include <iostream>

const long long P = 1000000007;

long long reply() {
    long long number;
    if (!(std::cin >> number)) std::exit(0);
    return number;
}

bool greater(int x, int y) {
    std::cout << "> " << x << " " << y << std::endl;
    return reply() == 1;
}

long long value(int x) {
    std::cout << "? " << x << std::endl;
    return reply();
}

long long inverse(long long base) {
    long long power = 1;
    for (long long exponent = P - 2; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) power = power * base % P;
        base = base * base % P;
    }
    return power;
}

int main() {
    int n = reply();
    reply();
    int least = 1, greatest = 1;
    for (int i = 2; i <= n; i++) {
        if (greater(i, greatest)) greatest = i;
        else if (greater(least, i)) least = i;
    }
    long long low = value(least), high = value(greatest);
    unsigned span = (high - low + P) % P, factor = inverse(n - 1);
    std::cout << "! " << span * factor % P << std::endl;
}
