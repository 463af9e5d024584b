// Exported by colloq. Polygon calls this checker with `INPUT OUTPUT ANSWER`. The interactor
// has judged the dialogue already, and has written its verdict to OUTPUT.
#include <cstdio>
#include <cstring>

int main(int count, char **arguments) {
    std::FILE *output = count > 2 ? std::fopen(arguments[2], "r") : nullptr;
    if (!output) {
        std::fputs("FAIL cannot read the interactor's output\n", stderr);
        return 3;
    }
    char verdict[1000] = "", points[1000];
    bool has_line = std::fgets(verdict, sizeof verdict, output);
    if (has_line && std::sscanf(verdict, "points %[0-9.]", points) == 1) {
        // Polygon may not find the points if any other text follows them.
        std::fprintf(stderr, "points %s\n", points);
        return 7;
    }
    if (has_line && std::strncmp(verdict, "ok ", 3) == 0) {
        std::fputs("ok the interactor has accepted\n", stderr);
        return 0;
    }
    std::fputs("wrong answer the interactor has not accepted\n", stderr);
    return 1;
}
