// The README's wrong solution: a binary search that fails above 2^30.
#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    std::string reply;
    while (low < high) {
        int middle = (low + high) / 2;
        std::cout << "? " << middle << std::endl;
        std::cin >> reply;
        if (reply == "yes") high = middle;
        else low = middle + 1;
    }
    std::cout << "! " << low << std::endl;
}
