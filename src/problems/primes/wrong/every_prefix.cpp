// Wrong: it learns every prefix product, which costs more than 0.45 when N is 2, 3 or 4.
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

int main() {
    int n;
    if (!(std::cin >> n)) return 0;
    Number total = ask(1, n), before = 1;
    std::vector<Number> array;
    for (int c = 1; c <= n; c++) {
        Number after = prefix(c, n, total);
        array.push_back(divide(after, before));
        before = after;
    }
    std::cout << '!';
    for (Number value : array) std::cout << ' ' << value;
    std::cout << std::endl;
}
