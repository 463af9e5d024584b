// Wrong: spends all 2n queries on finding the least and the greatest term, then needs two more.
#include <cstdlib>
#include <iostream>

const long long P = 1000000007;

long long reply() {
    long long number;
    if (!(std::cin >> number)) std::exit(0);
    return number;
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
    for (int i = 1; i <= n; i++) {
        std::cout << "> " << i << " " << greatest << "\n> " << least << " " << i << std::endl;
        if (reply() == 1) greatest = i;
        if (reply() == 1) least = i;
    }
    long long low = value(least), high = value(greatest);
    std::cout << "! " << (high - low + P) * inverse(n - 1) % P << std::endl;
}
