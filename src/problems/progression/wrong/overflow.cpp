// Wrong: multiplies two remainders in 32 bits.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <iostream>

const long long P = 1000000007;

long long reply() {
    long long number;
    if (!(std::cin >> number)) std::exit(0);
    return number;
}

// The position of the greatest or the least term, by a knockout in batches of games.
int champion(int n, bool greatest) {
    std::deque<int> players;
    for (int i = 1; i <= n; i++) players.push_back(i);
    while (players.size() > 1) {
        int games = std::min<int>(players.size() / 2, 1000);
        for (int i = 0; i < games; i++) {
            std::cout << "> " << players[2 * i] << " " << players[2 * i + 1] << "\n";
        }
        std::cout.flush();
        for (int i = 0; i < games; i++) {
            players.push_back(players[(reply() == 1) == greatest ? 0 : 1]);
            players.erase(players.begin(), players.begin() + 2);
        }
    }
    return players[0];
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
    long long low = value(champion(n, false)), high = value(champion(n, true));
    unsigned span = (high - low + P) % P, factor = inverse(n - 1);
    std::cout << "! " << span * factor % P << std::endl;
}
