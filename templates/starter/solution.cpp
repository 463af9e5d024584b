#include <iostream>
#include <string>
using namespace std;

int main() {
    long long low = 1, high;
    cin >> high;
    while (low < high) {
        long long middle = (low + high) / 2;
        cout << "? " << middle << endl;
        string reply;
        cin >> reply;
        if (reply == "yes") high = middle;
        else low = middle + 1;
    }
    cout << "! " << low << endl;
}
