// The two least terms differ by d. A knockout tournament finds the least, and the second least
// is among those that lost to it: n + ceil(log2 n) queries in all.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

const long long P = 1000000007;
// Games that are asked together. Their replies must fit in a pipe until they are read.
const std::size_t BATCH = 1000;

long long reply() {
    long long number;
    if (!(std::cin >> number)) std::exit(0);
    return number;
}

long long value(int x) {
    std::cout << "? " << x << std::endl;
    return reply();
}

// The position of the least term. beaten[x] collects those that lost to x.
int knockout(std::vector<int> players, std::vector<std::vector<int>>& beaten) {
    // Each winner queues up again, behind those who have played fewer games.
    for (std::size_t next = 0; next + 1 < players.size();) {
        std::size_t games = std::min((players.size() - next) / 2, BATCH);
        for (std::size_t i = next; i < next + 2 * games; i += 2) {
            std::cout << "> " << players[i] << " " << players[i + 1] << "\n";
        }
        std::cout.flush();
        for (; games > 0; games--, next += 2) {
            int winner = players[next], loser = players[next + 1];
            if (reply() == 1) std::swap(winner, loser);
            beaten[winner].push_back(loser);
            players.push_back(winner);
        }
    }
    return players.back();
}

int main() {
    int n = reply();
    reply();  // Two values are enough, so q does not matter.
    std::vector<int> everyone(n);
    std::iota(everyone.begin(), everyone.end(), 1);
    std::vector<std::vector<int>> beaten(n + 1);
    int least = knockout(everyone, beaten);
    int second = knockout(beaten[least], beaten);
    long long low = value(least), high = value(second);
    std::cout << "! " << (high - low + P) % P << std::endl;
}
