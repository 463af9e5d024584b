// Prints one case. `colloq stress` calls it as `generator SEED SIZE`, from size 1.
#include <iostream>
#include <random>
#include <string>
using namespace std;

int main(int, char** argv) {
    mt19937_64 random(stoull(argv[1]));
    long long size = stoll(argv[2]);
    cout << size << ' ' << random() % size + 1 << '\n';
}
