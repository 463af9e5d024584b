// Wrong: it multiplies residues in 32 bits, so every division modulo M overflows.
#include <cstdlib>
#include <iostream>
#include <vector>

using Number = unsigned;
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

int main() {
    int n;
    if (!(std::cin >> n)) return 0;
    Number total = ask(1, n), before = 1;
    std::vector<Number> array;
    for (int start = 0; start < n; start += 2) {
        Number after = prefix(start + 2, n, total), pair = divide(after, before);
        for (Number p = 2; p <= 10000; p++)
            for (; pair > 1 && pair % p == 0; pair /= p) array.push_back(p);
        before = after;
    }
    array.resize(n, 2);
    std::cout << '!';
    for (Number value : array) std::cout << ' ' << value;
    std::cout << std::endl;
}
