// The first run gets x, and sends it as a word of 30 bits. The second run gets that
// word, perhaps with every bit flipped, and must tell x.
#include "colloq.h"
using namespace colloq;

int main() {
    long long x = size(0, (1 << 29) - 1);
    bool flips = choice({false, true});
    say("send", x);
    std::string bits = read();
    if (bits.size() != 30 || bits.find_first_not_of("01") != bits.npos) reject("the word is not 30 bits");
    restart();
    for (char &bit : bits) bit ^= flips;
    say("receive", bits);
    answer(x);
}
