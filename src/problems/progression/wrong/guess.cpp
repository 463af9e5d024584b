// Wrong: takes the first difference that fits a few values, though others may fit them too.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>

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
    int n = reply(), q = reply();
    std::vector<long long> values;
    for (int i = 1; i <= std::min({n, q, 8}); i++) values.push_back(value(i));
    long long gap = (greater(2, 1) ? values[1] - values[0] : values[0] - values[1]) + P;
    long long gap_inverse = inverse(gap % P);
    // Suppose that the first two terms are k steps apart.
    for (int k = 1; k < n; k++) {
        long long low = 0, high = 0;
        for (long long v : values) {
            long long steps = (v - values[0] + P) * gap_inverse % P * k % P;
            if (steps > P / 2) steps -= P;
            low = std::min(low, steps);
            high = std::max(high, steps);
        }
        if (high - low < n) {
            std::cout << "! " << gap * inverse(k) % P << std::endl;
            return 0;
        }
    }
}
