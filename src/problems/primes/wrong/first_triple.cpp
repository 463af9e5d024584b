// Wrong: it trusts the first factorisation of each triple, but three primes can collide modulo M.
#include <cstdlib>
#include <iostream>
#include <vector>

using Number = long long;
const Number M = 1000000009;

Number ask(int l, int r) {
    std::cout << "? " << l << ' ' << r << std::endl;
    long long reply;
    if (!(std::cin >> reply) || reply == -1) std::exit(0);
    return reply;
}

// a / b modulo M, by Fermat's little theorem.
Number divide(Number a, Number b) {
    for (Number exponent = M - 2; exponent > 0; exponent /= 2, b = b * b % M)
        if (exponent % 2 == 1) a = a * b % M;
    return a;
}

// The product of the first c elements, asked from the far end, where the query is long.
Number prefix(int c, int n, Number total) {
    if (c >= n) return total;
    return 2 * c >= n ? ask(1, c) : divide(total, ask(c + 1, n));
}

// 1 / p for each prime p, and 0 for every other number.
Number inverse[10001];

// The first three primes from `least` on that have this product.
std::vector<Number> first_triple(Number product, Number least) {
    for (Number p = least; p <= 10000; p++) {
        if (!inverse[p]) continue;
        Number rest = product * inverse[p] % M;
        for (Number q = p; q <= 10000; q++) {
            if (!inverse[q]) continue;
            Number r = rest * inverse[q] % M;
            if (q <= r && r <= 10000 && inverse[r]) return {p, q, r};
        }
    }
    return {9973, 9973, 9973};
}

int main() {
    for (int p = 2; p <= 10000; p++) {
        int d = 2;
        while (d * d <= p && p % d != 0) d++;
        if (d * d > p) inverse[p] = divide(1, p);
    }
    int n;
    if (!(std::cin >> n)) return 0;
    Number total = ask(1, n), before = 1;
    std::vector<Number> array;
    for (int start = 0; start < n; start += 3) {
        Number after = prefix(start + 3, n, total), block = divide(after, before);
        if (start + 3 <= n) {
            for (Number p : first_triple(block, start ? array.back() : 2)) array.push_back(p);
        } else {
            for (Number p = 2; p <= 10000; p++)
                for (; block % p == 0; block /= p) array.push_back(p);
        }
        before = after;
    }
    std::cout << '!';
    for (Number value : array) std::cout << ' ' << value;
    std::cout << std::endl;
}
