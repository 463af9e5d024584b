// Find a sorted array of primes. The reply to `? l r` is the product of that stretch,
// modulo 1000000009, and costs 1 / (r - l + 1)^2 of a budget of 0.45.
// time limit: 1 s
#include "colloq.h"
using namespace colloq;

int main() {
    std::vector<long long> primes;
    for (int p = 2; p < 10'000; p++)
        if (std::none_of(primes.begin(), primes.end(), [&](int d) { return p % d == 0; })) primes.push_back(p);
    long long n = size(2, 500);
    auto a = integers(n, 0, primes.size() - 1);
    for (auto &value : a) value = primes[value];
    std::sort(a.begin(), a.end());
    refusal(-1), say(n);
    while (query("?")) {
        long long l = read_int(1, n), r = read_int(l, n);
        spend(1.0L / (r - l + 1) / (r - l + 1), 0.45L);
        say(std::accumulate(&a[l - 1], &a[r - 1] + 1, 1LL, [](auto x, auto y) { return x * y % 1'000'000'009; }));
    }
    answer(a);
}
