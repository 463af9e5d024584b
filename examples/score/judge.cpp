// Find the place of the greatest of n values. The reply to `? i j` is 1 if value i
// is less than value j. The score is 100 for n - 1 queries, and less for more.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(2, 1000), asked = 0;
    auto p = permutation(n);
    say(n);
    for (; query("?", 10 * n); asked++) {
        long long i = read_int(1, n), j = read_int(1, n);
        say(p[i - 1] < p[j - 1]);
    }
    answer(std::find(p.begin(), p.end(), n) - p.begin() + 1);
    score(100.0 * (n - 1) / std::max(asked, n - 1));
}
