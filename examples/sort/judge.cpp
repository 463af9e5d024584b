// Find a hidden permutation. The reply to `? i j` compares two of its elements.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 1000);
    auto p = permutation(n);
    say(n);
    while (query("?", n * std::ceil(std::log2(n)))) {
        long long i = read_int(1, n), j = read_int(1, n);
        say(p[i - 1] < p[j - 1] ? "<" : ">");
    }
    answer(p);
}
