// Find the diameter of a hidden tree. The reply to `? v` is every distance from v.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 50'000);
    std::vector<std::vector<int>> near(n);
    for (auto [u, v] : tree(n)) near[u - 1].push_back(v - 1), near[v - 1].push_back(u - 1);
    auto distances = [&](int start) {
        std::vector<int> found(n, -1), queue{start};
        found[start] = 0;
        for (int at = 0; at < n; at++)
            for (int v : near[queue[at]])
                if (found[v] < 0) found[v] = found[queue[at]] + 1, queue.push_back(v);
        return std::pair(found, queue.back());
    };
    say(n);
    while (query("?", 2)) say(distances(read_int(1, n) - 1).first);
    auto [from_end, other_end] = distances(distances(0).second);
    answer(from_end[other_end]);
}
