// The judge of "guess the number". Change the rules in main into your problem's.
//
// What it prints goes to the solution, and what the solution prints comes to its stdin.
// Exit status 0 accepts and 1 rejects; the last line of stderr is the reason.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
using namespace std;

template <class... Parts> [[noreturn]] void reject(Parts... parts) {
    (cerr << ... << parts) << endl;
    exit(1);
}

string read_word() {
    string word;
    if (!(cin >> word)) reject("the output ended before the answer");
    return word;
}

long long read_int(long long least, long long most) {
    string word = read_word();
    long long value = strtoll(word.c_str(), nullptr, 10);
    if (to_string(value) != word || value < least || value > most)
        reject("expected an integer from ", least, " to ", most, ", but got ", word);
    return value;
}

int main(int argc, char** argv) {
    // A case file holds `n secret`. Without a generator, `stress` gives just a seed.
    ifstream file(argc > 1 ? argv[1] : "");
    long long n = 0, secret = 0;
    if (argc > 1 && !(file >> n)) return cerr << "the case is unreadable\n", 2;
    if (!(file >> secret)) {
        secret = mt19937_64(n)() % 1000 + 1;
        n = 1000;
    }

    // The rules: `? x` asks whether the secret is at most x, and `! x` is the answer.
    int budget = 0, queries = 0;
    while (1LL << budget < n) budget++;
    cout << n << endl;
    string word;
    while ((word = read_word()) == "?") {
        if (++queries > budget) reject("more than ", budget, " queries");
        cout << (secret <= read_int(1, n) ? "yes" : "no") << endl;
    }
    if (word != "!") reject("expected ? or !, but got ", word);
    long long answer = read_int(1, n);
    if (answer != secret) reject("the answer is ", secret, ", not ", answer);
}
