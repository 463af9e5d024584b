// Find a word of n letters from a to c. The reply to `? s` is 1 if s occurs in it.
#include "colloq.h"
using namespace colloq;

int main() {
    long long n = size(1, 300);
    std::string secret = word(n, "abc");
    say(n);
    while (query("?", 3 * n + 3)) say(secret.find(read()) != std::string::npos);
    answer(secret);
}
