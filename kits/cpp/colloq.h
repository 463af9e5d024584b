// The calls of a one-file judge: draw a secret, talk to the solution, and give a verdict.
// It needs C++17 and only the standard library, because it is exported with its judge.
//
// The calls that a judge uses are at the end, after `namespace detail`. The Python kit,
// `colloq/judge.py`, has the same calls and gives the same names to the same private parts.
//
// `start` runs before the judge's main(), and `on_judge_exit` after it.
// A run has one of these modes:
//
//   draw    colloq chooses the value of each draw. The run stops at the first read, which gives a
//           case file without any solution.
//   draws   As "draw", for one case after another.
//   rivals  As "draws", but the judge goes on, and reads from a recorded dialogue.
//   check   The draws come from a case file, and the run stops at the first read.
//   trace   As "check", and colloq is told the bounds and the values of each draw. It then checks
//           what the kit does not, such as that a tree has no cycle.
//   play    The draws come from a case file, and the judge then talks to the solution.
//   count   As "play", but the solution may spend far more than its budget.
//
// Inside tests(), a first read that would stop the run ends only that test, and the next one starts.
//
// A case ends with one of these results: a verdict (AC, WA, PE, QLE or JE), "next" after restart(),
// "discard" after a failed assume(), "misfit" if the case file does not fit the judge's draws, or
// "differs" if the judge does not reply as in the recorded dialogue.
//
// restart() ends a pass, and each pass is a new run of both the judge and the solution. The judge
// first replays the earlier passes on the solution's tokens, which are recorded in the case file.
// That brings it back to where it called restart().
#ifndef COLLOQ_H
#define COLLOQ_H

// Contest templates often define `int` as `long long`.
#pragma push_macro("int")
#undef int

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <iterator>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <unistd.h>
#ifdef _WIN32
#include <io.h>
#endif
#ifdef __GLIBC__
#include <execinfo.h>
extern "C" char __executable_start, __etext;
#endif

// The dialect says how the judge is called and how it reports. An exported judge defines it as
// "plain", "testlib", "polygon", "icpc", "cms", "icpc-validator" or "testlib-validator".
#ifndef COLLOQ_DIALECT
#define COLLOQ_DIALECT "colloq"
#endif
// A judge that is exported in a package may do only what the package declares. `reported_score`
// lists the values of the scoring.
#ifndef COLLOQ_SCORING
#define COLLOQ_SCORING "optional"
#define COLLOQ_MAY_RESTART true
#endif

namespace colloq {

// The first token of a query. It converts to false if that token was the end mark.
struct Mark : std::string {
    explicit operator bool() const { return !empty(); }
};

namespace detail {

using std::string;
using std::to_string;
using Words = std::vector<string>;

constexpr long long NO_LIMIT = LLONG_MAX;
constexpr std::size_t LONGEST_TOKEN = 1 << 20;
// In a case file, this starts the record of an earlier pass: a checksum of what the judge said,
// and then the solution's tokens, with a form feed for each line end.
constexpr char PASS_MARK[] = "\n#pass ";
// In a case file, a last line that starts with this only tells copies of one case apart.
constexpr char COPY_MARK[] = "#copy ";
// The report lists only this many picks.
constexpr std::size_t MOST_REPORTED_PICKS = 100000;
// colloq shows only the start of a value, so only this many bytes of it are sent.
constexpr std::size_t LONGEST_SHOWN = 400;
constexpr long long MOST_POINTS = 1000000;
// In the mode "count", the solution may spend this many times its budget.
constexpr double COUNTING_FACTOR = 100;

// Thrown at the first read of a test when there is no solution, to go on to the next test.
struct DrawsComplete {};
// Thrown when an assume() rules out the draws of a test, to start that test again.
struct DrawAgain {};

// ---- Queries and costs ----

// Adds up the prices of one test. The Python kit does the same arithmetic.
//
// Whole prices add up exactly. A number such as 0.1 is a little off from what the judge's author
// wrote. Those prices get a compensated (Neumaier) sum. That sum is allowed to exceed the budget by
// the size of this error.
struct CostAccount {
    long double exact_sum = 0;
    double inexact_sum = 0;
    // What rounding has dropped from `inexact_sum`.
    double correction = 0;
    // The sum of the absolute values of the inexact prices, which bounds their error.
    double magnitude = 0;
    double budget = 0;
    bool is_used = false;
    bool is_over = false;

    // Splits an amount into an exact and an inexact part, one of which is zero.
    static std::pair<long double, double> parts(long double amount) {
        if (std::isfinite(amount) && amount == std::floor(amount)) return {amount, 0.0};
        return {0.0L, double(amount)};
    }

    void charge(long double price, long double limit) {
        add(price);
        budget = double(limit);
        is_used = true;
        is_over = exceeds(limit);
    }

    void add(long double price) {
        auto [exact_price, inexact_price] = parts(price);
        exact_sum += exact_price;
        magnitude += std::fabs(inexact_price);
        double larger = inexact_sum;
        double smaller = inexact_price;
        if (std::fabs(larger) < std::fabs(smaller)) std::swap(larger, smaller);
        // Without `volatile`, -Ofast would simplify the correction to zero.
        volatile double sum = larger + smaller;
        volatile double minus_added = larger - sum;
        inexact_sum = sum;
        if (std::isfinite(magnitude)) correction += minus_added + smaller;
    }

    bool exceeds(long double limit) const {
        auto [exact_limit, inexact_limit] = parts(limit);
        if (std::isinf(inexact_limit) || std::isinf(magnitude)) return total() > limit;
        if (inexact_limit == 0 && magnitude == 0) return exact_sum > exact_limit;
        double excess = double(exact_sum - exact_limit) - inexact_limit + inexact_sum + correction;
        return excess > 1e-15 * (magnitude + std::fabs(inexact_limit));
    }

    // The sum. If a price was inexact, it is rounded to 15 digits, so that 0.1 + 0.2 shows as 0.3.
    double total() const {
        double sum = double(exact_sum) + inexact_sum + correction;
        if (magnitude == 0) return sum;
        char rounded[40];
        std::snprintf(rounded, sizeof rounded, "%.15g", sum);
        return std::strtod(rounded, nullptr);
    }
};

// What the solution has spent in one test.
struct Spending {
    long long queries = 0;
    long long query_limit = NO_LIMIT;
    CostAccount account;
    // Whether query() has read the end mark.
    bool has_answered = false;

    // A key that is greatest for the test that came closest to a limit, or exceeded one.
    auto closeness() const {
        bool has_limit = query_limit != NO_LIMIT;
        bool is_over = queries > query_limit || account.is_over;
        double cost = account.total();
        double query_share = has_limit && query_limit > 0 ? double(queries) / query_limit : 0;
        double cost_share = account.budget > 0 ? cost / account.budget : 0;
        double share = std::max(query_share, cost_share);
        return std::make_tuple(is_over, share, cost, queries, has_limit, account.is_used);
    }
};

// ---- Picks ----

// Makes the picks of one case. The Python kit makes the same ones.
//
// A case file may end with `#seed NUMBER LOW HIGH`, and with a line `#picks VALUES` for each test.
// A pick beyond the listed ones follows from the seed. It is the lower bound in LOW percent of such
// picks, the upper bound in HIGH percent, and otherwise uniform.
struct Picker {
    using Bits = unsigned long long;

    bool is_loaded = false;
    Bits seed = 0, low = 0, high = 0;
    std::vector<std::vector<long long>> listed;
    // How many picks each test has made, by its index.
    std::map<Bits, Bits> counts;
    // The test, the bounds and the value of each pick so far, as the report lists them.
    std::vector<std::tuple<Bits, long long, long long, long long>> made;

    // The output function of the generator SplitMix64.
    static Bits scramble(Bits number) {
        number = (number + 1) * 0x9e3779b97f4a7c15;
        number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
        number = (number ^ number >> 27) * 0x94d049bb133111eb;
        return number ^ number >> 31;
    }

    long long pick(Bits test, long long lo, long long hi) {
        Bits place = counts[test]++;
        Bits counter = scramble(seed) + (test << 33) + 2 * place;
        Bits roll = scramble(counter) % 100;
        long long value;
        if (test < listed.size() && place < listed[test].size()) {
            value = std::clamp(listed[test][place], lo, hi);
        } else if (roll < low + high) {
            value = roll < low ? lo : hi;
        } else {
            // The count is 0 if the range has all 2^64 values.
            Bits count = Bits(hi) - Bits(lo) + 1, offset = scramble(counter + 1);
            value = (long long)(Bits(lo) + (count ? offset % count : offset));
        }
        if (made.size() < MOST_REPORTED_PICKS) made.emplace_back(test, lo, hi, value);
        return value;
    }
};

// ---- The state of a run ----

// The dialogue of the mode "rivals", from two files in the folder of the report.
struct RecordedDialogue {
    // All that the judge said in the recording.
    string expected;
    // Each line of the solution's, after the number of bytes that the judge had said before it. A
    // number alone ends a pass.
    string lines;
    // The offset in `lines` of the next one to read.
    std::size_t position = 0;
    // What the judge has said in this run, of which the first `bytes_matched` are as expected.
    string said;
    std::size_t bytes_matched = 0;
};

struct Run {
    // How the judge was called.
    string dialect = COLLOQ_DIALECT;
    string scoring = COLLOQ_SCORING;
    string mode;
    // The folder for the report, or the feedback folder of the "icpc" dialect.
    string folder;
    // The file in which the dialects "testlib" and "polygon" repeat their message.
    string tout_path;
    // In the dialect "cms", where the score goes, and the pipes for each later pass.
    int score_fd = -1;
    std::vector<std::pair<int, int>> later_pipes;
    // The subtask whose cases an exported validator checks, or 0 for any.
    long long wanted_subtask = 0;
    // These two lead to the solution, or to colloq in the modes that have none.
    int input_fd = -1;
    int output_fd = -1;
    // Where an exported judge prints its verdict.
    int log_fd = 2;
    // The pipe that stands in for stdin. See `take_standard_streams`.
    int fake_stdin_fd = -1;
    // A byte in this pipe asks for another case. See `fork_for_each_case`.
    int next_case_fd = -1;
    RecordedDialogue recording;
    // An exported judge has this stand in for colloq's checks of each draw.
    string (*find_flaw)(const string &kind, const std::vector<long long> &values,
                        long long hi) = nullptr;

    // The case file.
    string case_text;
    // The tokens of the draws, each with the number of its line.
    std::vector<std::pair<string, std::size_t>> case_tokens;
    std::size_t case_tokens_used = 0;
    // The lines of the seed and the picks, with single spaces.
    string pick_lines;
    Picker picker;
    // The draws so far, as `colloq gen` would write them.
    string canonical_case;
    // The records of the earlier passes that have not been replayed to their end.
    Words recorded_passes;

    // The dialogue of this pass.
    string solution_output;
    // The offsets in `solution_output` of the start and the end of the last token read.
    std::size_t token_start = 0;
    std::size_t position = 0;
    bool has_output_ended = false;
    bool is_input_closed = false;
    bool is_replaying = false;
    bool has_ever_read = false;
    // Whether some thread is waiting for the solution's output.
    std::atomic<bool> is_waiting{false};
    // A checksum of all that the judge has said, by which a replay is checked.
    unsigned long long said_checksum = 0;

    // The current test. `test_number` counts from 1. It and `test_count` are 0 outside tests().
    long long test_number = 0;
    long long test_count = 0;
    // The sum of all drawn integers, from which each_test() takes its order.
    unsigned long long sum_of_draws = 0;
    long long total_size = NO_LIMIT;
    // The queries of all tests together, and their limit.
    Spending total_spending;
    bool are_draws_over = false;
    long long lines_said_in_test = 0;
    long long tokens_read_in_test = 0;
    Spending spending;

    // What goes into the report.
    // The spending of the test that came closest to a limit.
    Spending closest_spending;
    // The judge's source line of the latest call that has a `line` parameter.
    int judge_line = 0;
    bool has_drawn = false;
    // The number of the case's subtask, its points, and the number of subtasks. All are 0 without subtasks.
    long long subtask = 0, subtask_points = 0, subtask_count = 0;
    bool has_size = false;
    long long size = 0;
    bool has_score = false;
    double score = 0;
    // Whether the compiled judge has a call of score(), one of restart(), and one of pick().
    bool can_score = false;
    bool can_restart = false;
    bool can_pick = false;
    // The name and the text of each value of reveal(), by its test.
    std::map<long long, std::vector<std::pair<string, string>>> revealed;

    // The line that refusal() has set.
    bool has_refusal = false;
    string refusal;

    bool is_validator() const { return dialect == "icpc-validator" || dialect == "testlib-validator"; }
    bool has_tout() const { return dialect == "testlib" || dialect == "polygon"; }
    // Whether colloq chooses the values, so that there is no case file.
    bool asks_for_draws() const { return mode == "draw" || has_many_cases(); }
    bool has_many_cases() const { return mode == "draws" || mode == "rivals"; }
    // Whether the judge goes on after its first read.
    bool has_solution() const { return mode == "play" || mode == "count" || mode == "rivals"; }

    // Whether spending that is over its limit ends the case.
    bool is_too_much(double spent, double limit) const {
        return mode != "count" || spent > COUNTING_FACTOR * (limit + 1);
    }
};

// The one `Run`. It is never destroyed, because the verdict is given after main() returns.
inline Run &this_run() {
    static Run *const run = new Run;
    return *run;
}

// These tell colloq whether the judge's source calls score(), restart() or pick(), even if no run
// gets there. Each call is a template that names one of these variables. So the compiler makes the
// variable only in a judge that has the call, and its initializer sets the flag before main().
template <class Unused> inline const bool notes_score = this_run().can_score = true;
template <class Unused> inline const bool notes_restart = this_run().can_restart = true;
template <class Unused> inline const bool notes_pick = this_run().can_pick = true;

// ---- Values as text ----

template <class T, class = void> constexpr bool is_range = false;
template <class T>
constexpr bool is_range<T, std::void_t<decltype(std::begin(std::declval<const T &>()))>> = true;
template <class T, class = void> constexpr bool is_tuple = false;
template <class T>
constexpr bool is_tuple<T, std::void_t<decltype(std::tuple_size<T>::value)>> = true;
template <class T, class = void> constexpr bool is_set = false;
template <class T> constexpr bool is_set<T, std::void_t<typename T::key_type>> = true;
template <class T>
constexpr bool is_text =
    std::is_convertible_v<const T &, string> || std::is_same_v<T, std::string_view>;

// Calls `take` with each number and string within a value.
template <class T, class Take> void flatten(const T &value, Take take) {
    if constexpr (is_text<T>) {
        take(string(value));
    } else if constexpr (std::is_same_v<T, char>) {
        take(string(1, value));
    } else if constexpr (std::is_same_v<T, std::vector<bool>::reference>) {
        take(bool(value));
    } else if constexpr (is_range<T>) {
        for (const auto &item : value) flatten(item, take);
    } else if constexpr (is_tuple<T>) {
        std::apply([&](const auto &...items) { (flatten(items, take), ...); }, value);
    } else {
        take(value);
    }
}

template <class T> string scalar_to_text(const T &value) {
    if constexpr (is_text<T>) {
        return value;
    } else if constexpr (!std::is_floating_point_v<T>) {
        return to_string(value);
    } else {
        // Use the fewest decimals that give the same number, and no exponent.
        char text[700];
        for (int decimals = 1; decimals < 340; decimals++) {
            std::snprintf(text, sizeof text, "%.*f", decimals, double(value));
            if (std::strtod(text, nullptr) == double(value)) break;
        }
        return text;
    }
}

// Flattens the values and joins them by spaces, as say() sends them. Empty strings are left out.
template <class... T> string to_text(const T &...values) {
    string line;
    [[maybe_unused]] auto append = [&](const auto &value) {
        string part = scalar_to_text(value);
        if (!line.empty() && !part.empty()) line += ' ';
        line += part;
    };
    (flatten(values, append), ...);
    return line;
}

inline bool is_space(char c) { return c == ' ' || ('\t' <= c && c <= '\r'); }

inline Words split(const string &line) {
    Words words;
    auto start = std::find_if_not(line.begin(), line.end(), is_space);
    while (start != line.end()) {
        auto end = std::find_if(start, line.end(), is_space);
        words.emplace_back(start, end);
        start = std::find_if_not(end, line.end(), is_space);
    }
    return words;
}

// Splits a text into its UTF-8 characters.
inline Words split_letters(const string &text) {
    Words letters;
    for (char byte : text) {
        bool is_continuation = (byte & 0xc0) == 0x80;
        if (!is_continuation || letters.empty()) letters.emplace_back();
        letters.back() += byte;
    }
    return letters;
}

inline bool is_token(const string &text) {
    return !text.empty() && std::none_of(text.begin(), text.end(), is_space);
}

// The start of a value's text, on one line. Commas separate items of several values.
template <class T> string summarize(const T &value) {
    if constexpr (is_text<T> || !is_range<T>) {
        return to_text(split(to_text(value).substr(0, LONGEST_SHOWN)));
    } else {
        string text;
        for (const auto &item : value) {
            using Item = std::decay_t<decltype(item)>;
            if (text.size() > LONGEST_SHOWN) break;
            if (!text.empty()) text += (is_range<Item> && !is_text<Item>) || is_tuple<Item> ? ", " : " ";
            text += summarize(item);
        }
        return text;
    }
}

// Cuts a text to a length that suits a message.
inline string shorten(const string &text) {
    return text.size() > 60 ? text.substr(0, 60) + "..." : text;
}

// Adds the index of each of a word's letters. Returns false unless it has `length` of `letters`.
inline bool add_letters(const string &word, long long length, const Words &letters,
                        std::vector<std::size_t> &indices) {
    Words used = split_letters(word);
    for (const string &letter : used) {
        indices.push_back(std::find(letters.begin(), letters.end(), letter) - letters.begin());
        if (indices.back() == letters.size()) return false;
    }
    return (long long)used.size() == length;
}

inline string describe_word(long long length, const string &alphabet) {
    return to_text("word of", length, "of the letters", shorten(alphabet));
}

// Whether a token is an integer as testlib reads one: with no plus sign and no leading zero.
inline bool is_integer(const string &token) {
    std::size_t start = token[0] == '-' ? 1 : 0;
    if (start == token.size()) return false;
    if (token.find_first_not_of("0123456789", start) != string::npos) return false;
    return token[start] != '0' || token == "0";
}

// Returns false unless the token is such an integer, and fits in 64 bits.
inline bool parse_int(const string &token, long long &value) {
    value = std::strtoll(token.c_str(), nullptr, 10);
    return to_string(value) == token;
}

// Returns false unless the token is a finite decimal number.
inline bool parse_real(const string &token, double &value) {
    char *end;
    value = std::strtod(token.c_str(), &end);
    bool is_decimal = token.find_first_not_of("0123456789+-.eE") == string::npos;
    return *end == '\0' && is_decimal && std::isfinite(value);
}

// ---- Files and pipes ----

inline bool write_all(int descriptor, const string &data) {
    for (std::size_t done = 0; done < data.size();) {
        auto length = ::write(descriptor, data.data() + done, data.size() - done);
        if (length < 0 && errno != EINTR) return false;
        if (length > 0) done += length;
    }
    return true;
}

// Appends what one read gives. Returns false at the end of the input.
inline bool read_more(int descriptor, string &text) {
    char chunk[1 << 16];
    long long length;
    do {
        length = ::read(descriptor, chunk, sizeof chunk);
    } while (length < 0 && errno == EINTR);
    if (length <= 0) return false;
    text.append(chunk, length);
    return true;
}

inline bool write_file(const string &path, const string &text, int flags = O_CREAT | O_TRUNC) {
    int file = ::open(path.c_str(), O_WRONLY | flags, 0666);
    if (file < 0) return false;
    bool is_written = write_all(file, text);
    return ::close(file) == 0 && is_written;
}

// Sends a line to colloq, which chooses the draws, and returns the words of its reply.
inline Words ask_colloq(const string &request) {
    write_all(this_run().output_fd, request + "\n");
    string reply;
    while (reply.empty() || reply.back() != '\n') {
        if (!read_more(this_run().input_fd, reply)) break;
    }
    return split(reply);
}

// Sends a line that gets no reply, in the modes in which colloq follows the draws.
inline void tell_colloq(const string &notice) {
    Run &run = this_run();
    if (run.asks_for_draws() || run.mode == "trace") write_all(run.output_fd, notice + "\n");
}

// Ends the solution's input. Nothing can be sent after that in this pass.
inline void close_solution_input() {
    Run &run = this_run();
    if (!run.is_input_closed && !run.is_replaying && run.mode != "rivals") ::close(run.output_fd);
    run.is_input_closed = true;
}

// Sends a line to the solution. A replay only adds it to the checksum.
inline void send_line(const string &line) {
    Run &run = this_run();
    if (run.mode == "rivals") {
        run.recording.said += line;
        return;
    }
    for (unsigned char byte : line) run.said_checksum = run.said_checksum * 1099511628211ULL + byte;
    if (run.is_replaying) return;
    run.lines_said_in_test += std::count(line.begin(), line.end(), '\n');
    // A failure is ignored: a solution that has stopped listening is still judged on what it said.
    write_all(run.output_fd, line);
}

// ---- Reporting the result ----

// Keeps a test's spending for the report, if no earlier test came as close to a limit.
inline void keep_if_closest(const Spending &spending) {
    Run &run = this_run();
    if (spending.closeness() > run.closest_spending.closeness()) run.closest_spending = spending;
}

// How many bytes have arrived after the last token read and its separator. It is 0 if they are
// all white space.
inline std::size_t unread_bytes() {
    const Run &run = this_run();
    const string &output = run.solution_output;
    if (std::all_of(output.begin() + run.position, output.end(), is_space)) return 0;
    return output.size() - run.position - 1;
}

// Writes the report that colloq reads. Each line is a name and a value, and the message is last.
inline void report_to_colloq(const string &result, const string &message, const string &frames) {
    Run &run = this_run();
    keep_if_closest(run.spending);
    if (run.total_spending.query_limit != NO_LIMIT) keep_if_closest(run.total_spending);
    const Spending &spending = run.closest_spending;
    const CostAccount &account = spending.account;
    string fields;
    auto add = [&](const char *name, const auto &value) { fields += to_text(name, value) + "\n"; };
    add("result", result);
    add("line", run.judge_line);
    if (!frames.empty()) add("frames", frames);
    add("queries", spending.queries);
    if (spending.query_limit != NO_LIMIT) add("limit", spending.query_limit);
    if (account.is_used) {
        // Rounding must not lift a cost that fits over its budget.
        add("cost", account.is_over ? account.total() : std::min(account.total(), account.budget));
        add("budget", account.budget);
    }
    if (run.can_score) add("can_score", true);
    if (run.can_restart) add("can_restart", true);
    if (run.subtask) add("subtask", to_text(run.subtask, run.subtask_points, run.subtask_count));
    if (run.has_size) add("size", run.size);
    if (run.has_score) add("score", run.score);
    add("test", run.test_number);
    add("tests", run.test_count);
    add("said", run.lines_said_in_test);
    add("heard", run.tokens_read_in_test);
    add("unread", unread_bytes());
    if (!run.picker.made.empty()) add("picks", run.picker.made);
    for (const auto &[test, values] : run.revealed) {
        if (test != 0 && test != run.test_number) continue;
        for (const auto &[name, text] : values) add("reveal", name + "\t" + text);
    }
    // colloq has already made the file.
    write_file(run.folder + "/report", fields + "message " + message, 0);
}

// The kinds of result that the dialects of an exported judge tell apart.
enum class Outcome { Passed, Wrong, Unreadable, JudgeFailed };

inline Outcome outcome_of(const string &result) {
    if (result == "AC" || result == "next") return Outcome::Passed;
    if (result == "WA" || result == "QLE") return Outcome::Wrong;
    return result == "PE" ? Outcome::Unreadable : Outcome::JudgeFailed;
}

// The score of an accepted case, in the unit that the export's platform wants. It is empty if there
// is none.
inline string reported_score() {
    const Run &run = this_run();
    double share = run.has_score ? run.score : 1;
    if (run.scoring == "none") return "";
    if (run.scoring == "optional") return run.has_score ? to_text(run.score) : "";
    if (run.scoring == "always") return to_text(run.score);
    if (run.scoring == "share") return to_text(share);
    if (run.scoring == "percent") return to_text(100 * share);
    // The remaining unit is "points".
    return to_text(run.subtask_points * share);
}

// Each of the next five functions reports in one dialect, and returns the exit status.

inline int report_as_plain(Outcome outcome, string message, const string &points) {
    Run &run = this_run();
    if (!points.empty()) message += "\nScore = " + points;
    write_all(run.log_fd, message + "\n");
    if (outcome == Outcome::Passed) return 0;
    return outcome == Outcome::JudgeFailed ? 2 : 1;
}

inline int report_as_testlib(Outcome outcome, const string &message, const string &points) {
    Run &run = this_run();
    // `Outcome` is in the order of testlib's exit statuses.
    const char *prefixes[] = {"ok", "wrong answer", "wrong output format", "FAIL"};
    string line = to_text(points.empty() ? prefixes[int(outcome)] : "points " + points, message);
    write_file(run.tout_path, line + "\n");
    if (run.dialect == "polygon" && !points.empty()) {
        // Polygon takes points from the checker, which finds them in the output file.
        write_all(run.log_fd, "ok " + message + "\n");
        return 0;
    }
    write_all(run.log_fd, line + "\n");
    return points.empty() ? int(outcome) : 7;
}

inline int report_as_icpc(Outcome outcome, string message, const string &points) {
    Run &run = this_run();
    string score_name = run.scoring == "share" ? "score_multiplier.txt" : "score.txt";
    if (!points.empty() && !write_file(run.folder + "/" + score_name, points + "\n")) {
        outcome = Outcome::JudgeFailed;
        message = "cannot write " + score_name;
    }
    if (!run.folder.empty()) write_file(run.folder + "/judgemessage.txt", message + "\n");
    write_all(run.log_fd, message + "\n");
    if (outcome == Outcome::Passed) return 42;
    return outcome == Outcome::JudgeFailed ? 2 : 43;
}

inline int report_as_cms(Outcome outcome, string message, const string &points) {
    Run &run = this_run();
    if (outcome == Outcome::JudgeFailed) {
        write_all(run.log_fd, message + "\n");
        return 1;
    }
    double share = points.empty() ? outcome == Outcome::Passed : std::strtod(points.c_str(), nullptr);
    write_all(run.score_fd, to_text(share) + "\n");
    // Contestants see the first line, so the message, which may hold the secret, comes after it.
    bool is_partial = run.scoring == "share" && share < 1;
    string word = share == 0 ? "wrong" : is_partial ? "partial" : "success";
    std::replace(message.begin(), message.end(), '\n', ' ');
    write_all(run.log_fd, "translate:" + word + "\nADMIN_MESSAGE: " + message + "\n");
    return 0;
}

inline int report_as_validator(Outcome outcome, string message) {
    Run &run = this_run();
    if (run.dialect == "testlib-validator") {
        // The spacing is not checked, because Polygon changes it.
        if (outcome != Outcome::Passed) write_all(run.log_fd, message + "\n");
        return outcome == Outcome::Passed ? 0 : 3;
    }
    if (outcome == Outcome::Passed && run.case_text != run.canonical_case + run.pick_lines) {
        outcome = Outcome::Wrong;
        message = "the case is legal, but its spacing is not that of `gen`";
    }
    write_all(run.log_fd, message + "\n");
    return outcome == Outcome::Passed ? 42 : 43;
}

inline bool is_rejection(const string &result) {
    return result == "WA" || result == "PE" || result == "QLE";
}

// Reports the result of an exported judge, and returns the exit status.
inline int report_in_dialect(const string &result, string message) {
    Run &run = this_run();
    if (result == "JE") {
        message = to_text("after line", run.judge_line, "of the judge:", message);
    } else if (is_rejection(result) && run.test_number) {
        string test = to_text("in test", run.test_number, "of", run.test_count);
        message = to_text(test + ",", message);
    }
    // The message may quote the solution, and may be shown on a terminal.
    auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\n'; };
    std::replace_if(message.begin(), message.end(), is_control, '?');
    Outcome outcome = outcome_of(result);
    string points = result == "AC" ? reported_score() : "";
    if (run.is_validator()) return report_as_validator(outcome, message);
    // The output file holds the case for the next pass, so no message may replace it.
    if (run.dialect == "polygon" && result == "next") return 0;
    if (run.has_tout()) return report_as_testlib(outcome, message, points);
    if (run.dialect == "icpc") return report_as_icpc(outcome, message, points);
    if (run.dialect == "cms") return report_as_cms(outcome, message, points);
    return report_as_plain(outcome, message, points);
}

// Whether the judge has used up the one byte that `take_standard_streams` left in its stdin.
inline bool has_read_stdin() {
    char byte;
    return ::read(this_run().fake_stdin_fd, &byte, 1) == 0;
}

// Reports the result, or JE if the judge has broken a rule of the kit. Returns the exit status.
inline int report(string result, string message, const string &frames = "") {
    Run &run = this_run();
    if (run.can_pick && run.asks_for_draws()) tell_colloq("can_pick");
    if (run.has_many_cases() && result != "JE") {
        if (ask_colloq("end " + result) == Words{"again"}) write_all(run.next_case_fd, "\n");
        return 0;
    }
    if (result != "JE" && has_read_stdin()) {
        result = "JE";
        message = "it reads its standard input; use read() and read_int()";
    } else if (is_rejection(result) && run.is_replaying) {
        result = "JE";
        message = "the judge does not repeat itself; draw a seed for it";
    } else if (is_rejection(result) && !run.has_output_ended && !run.is_input_closed) {
        if (run.has_refusal) send_line(run.refusal + "\n");
    }
    std::fflush(stdout);
    if (run.dialect != "colloq") return report_in_dialect(result, message);
    report_to_colloq(result, message, frames);
    return 0;
}

// Reports the result, and ends the process.
[[noreturn]] inline void finish(const string &result, const string &message,
                                const string &frames = "") {
    std::_Exit(report(result, message, frames));
}

// Ends with JE, for a mistake of the judge's. The report gets the addresses of the calls that led
// here, from which colloq finds the judge's line.
// `is_fault` says that an instruction raised a signal.
[[noreturn]] inline void fail(const string &message, [[maybe_unused]] bool is_fault = false) {
    string frames;
#ifdef __GLIBC__
    void *addresses[64];
    int count = backtrace(addresses, 64);
    // A frame holds a return address, which lies just past its call. The exception is the frame
    // that faulted. It follows the system's own signal frame, and holds the faulting instruction.
    bool is_faulting_frame = false;
    for (int index = 0; index < count; index++) {
        char *address = static_cast<char *>(addresses[index]);
        bool is_in_judge = &__executable_start <= address && address < &__etext;
        if (is_in_judge) {
            frames += " " + to_string(address - &__executable_start - (is_faulting_frame ? 0 : 1));
        }
        is_faulting_frame = is_fault && !is_in_judge;
    }
#endif
    finish("JE", message, frames);
}

inline void require(bool condition, const char *mistake) {
    if (!condition) fail(mistake);
}

// Ends the run because the last token used of the case file does not fit the judge's draws.
[[noreturn]] inline void reject_case_file(const string &cause) {
    const Run &run = this_run();
    std::size_t line = run.case_tokens_used ? run.case_tokens[run.case_tokens_used - 1].second : 1;
    finish("misfit", "line " + to_string(line) + ": " + cause);
}

// Ends with PE if the solution's token is malformed, and otherwise with WA.
[[noreturn]] inline void reject_token(const string &token, const string &wanted,
                                      bool is_malformed) {
    string message = "the solution sent `" + shorten(token) + "`; expected " + wanted;
    finish(is_malformed ? "PE" : "WA", message);
}

// ---- Reading the solution's output ----

// Adds the solution's next recorded line to its output, if it has had the same replies as in the
// recording. Returns false at the end of a pass.
inline bool read_recorded_line(Run &run) {
    RecordedDialogue &recording = run.recording;
    const char *start = recording.lines.c_str() + recording.position;
    char *text;
    std::size_t count = std::strtoull(start, &text, 10);
    std::size_t matched = recording.bytes_matched;
    bool is_end = *text != ' ';
    bool are_replies_same =
        recording.said.compare(matched, count - matched, recording.expected, matched, count - matched) == 0;
    if (!are_replies_same || (is_end && recording.said.size() != count)) finish("differs", "");
    recording.bytes_matched = count;
    std::size_t text_start = text - recording.lines.c_str();
    recording.position = recording.lines.find('\n', text_start) + 1;
    if (is_end) return false;
    run.solution_output.append(recording.lines, text_start, recording.position - text_start);
    return true;
}

// Whether the solution's output has a byte at `position`. It waits for one if it must.
inline bool has_next_byte(Run &run) {
    if (run.position == run.solution_output.size() && !run.has_output_ended) {
        bool was_waiting = run.is_waiting.exchange(true);
        require(!was_waiting, "two threads read at once; join a thread before the judge ends");
        run.has_output_ended = run.mode == "rivals" ? !read_recorded_line(run)
                                                    : !read_more(run.input_fd, run.solution_output);
        run.is_waiting = false;
    }
    return run.position < run.solution_output.size();
}

// Returns the next token, or "" at the end of the output.
inline string next_token() {
    Run &run = this_run();
    while (has_next_byte(run) && is_space(run.solution_output[run.position])) run.position++;
    run.token_start = run.position;
    while (has_next_byte(run) && !is_space(run.solution_output[run.position])) {
        if (run.position - run.token_start >= LONGEST_TOKEN) {
            finish("PE", to_text("a token has over", LONGEST_TOKEN, "bytes"));
        }
        run.position++;
    }
    if (run.position > run.token_start) run.tokens_read_in_test++;
    return run.solution_output.substr(run.token_start, run.position - run.token_start);
}

// Whether another token comes before the next line end. It waits to find out.
inline bool has_token_on_line() {
    Run &run = this_run();
    while (has_next_byte(run) && run.solution_output[run.position] != '\n') {
        if (!is_space(run.solution_output[run.position])) return true;
        run.position++;
    }
    return false;
}

// Waits for the solution's output to end, and rejects any further token.
inline void expect_end_of_output() {
    // A solution may read to the end of its input before it ends.
    close_solution_input();
    string extra = next_token();
    if (!extra.empty()) reject_token(extra, "the end of the output", /* is_malformed */ true);
}

// Accepts the case, unless the case file or the solution's output has something left over. It is
// called at the judge's end, or at its first read if there is no solution. Returns the exit status.
inline int accept_if_complete() {
    Run &run = this_run();
    if (run.case_tokens_used < run.case_tokens.size()) {
        const string &token = run.case_tokens[run.case_tokens_used++].first;
        reject_case_file("`" + shorten(token) + "` follows the last draw");
    }
    if (run.has_solution()) {
        if (!run.has_ever_read) {
            finish("JE", "it came to its end without reading from the solution");
        }
        expect_end_of_output();
    }
    return report("AC", "the answer is right");
}

// If there is no solution to read from, this also ends the test or the run.
inline void end_draws() {
    Run &run = this_run();
    if (!run.are_draws_over && !run.has_solution()) {
        if (run.test_number) throw DrawsComplete();
        std::_Exit(accept_if_complete());
    }
    run.are_draws_over = true;
}

inline void begin_read() {
    end_draws();
    this_run().has_ever_read = true;
}

[[noreturn]] inline void reject_with(const string &reason) {
    bool is_early = this_run().has_solution() && !this_run().has_ever_read;
    require(!is_early, "reject() comes before any read; assume() discards a case");
    begin_read();
    finish("WA", reason);
}

// Reads a token, and rejects if the output has ended. `wanted` describes it for that message.
inline string read_token(const char *wanted) {
    begin_read();
    string token = next_token();
    if (token.empty()) {
        long long queries = this_run().spending.queries;
        string place = queries ? " after query " + to_string(queries) : "";
        finish("WA", "the output ended" + place + "; expected " + wanted);
    }
    return token;
}

// Rejects a token that read_int() did not accept. `fits` says that it is a 64-bit integer.
[[noreturn]] inline void reject_integer(const string &token, bool fits, long long lo,
                                        long long hi) {
    bool has_lo = lo != LLONG_MIN;
    bool has_hi = hi != LLONG_MAX;
    string wanted = "an integer";
    if (has_lo && has_hi) wanted = to_text(wanted, "from", lo, "to", hi);
    else if (has_lo) wanted = to_text(wanted, "of at least", lo);
    else if (has_hi) wanted = to_text(wanted, "up to", hi);
    bool has_bound_on_its_side = token[0] == '-' ? has_lo : has_hi;
    if (!fits && is_integer(token) && !has_bound_on_its_side) wanted += " that fits in 64 bits";
    reject_token(token, wanted, /* is_malformed */ !fits);
}

// Rejects a token that is neither one of the marks nor the end mark.
[[noreturn]] inline void reject_mark(const string &token, Words marks, const string &end_mark) {
    if (!end_mark.empty()) marks.push_back(end_mark);
    string wanted;
    for (const string &mark : marks) wanted += (wanted.empty() ? "`" : " or `") + mark + "`";
    reject_token(token, wanted, /* is_malformed */ true);
}

template <class T> void require_finite(const T &expected) {
    flatten(expected, [](const auto &value) {
        if constexpr (std::is_floating_point_v<std::decay_t<decltype(value)>>) {
            if (!std::isfinite(value)) fail(to_text("answer() cannot expect", value));
        }
    });
}

inline bool is_close(double given, double expected) {
    return std::fabs(given - expected) <= 1e-6 * std::max(1.0, std::fabs(expected));
}

inline double read_number(const string &token) {
    double value;
    if (!parse_real(token, value)) reject_token(token, "a number", /* is_malformed */ true);
    return value;
}

inline void check_reals_in_any_order(std::vector<double> expected) {
    std::vector<double> given;
    while (given.size() < expected.size()) given.push_back(read_number(read_token("a number")));
    // If any pairing of the numbers is within the tolerance, that of the sorted lists is.
    std::sort(given.begin(), given.end());
    std::sort(expected.begin(), expected.end());
    auto [number, wanted] = std::mismatch(given.begin(), given.end(), expected.begin(), is_close);
    if (number == given.end()) return;
    finish("WA", to_text("once it is sorted, the answer has", *number, "where", *wanted, "belongs"));
}

// Reads an item for each row of tokens, and rejects the first that no row is left for.
inline void check_items_in_any_order(const std::vector<Words> &rows, bool are_sets,
                                     bool are_integers) {
    auto key_of = [&](Words tokens) {
        if (are_sets) std::sort(tokens.begin(), tokens.end());
        return tokens;
    };
    std::map<Words, long long> rows_left;
    for (const Words &row : rows) rows_left[key_of(row)]++;
    for (std::size_t number = 1; number <= rows.size(); number++) {
        string item = to_text("item", number, "of the answer");
        Words tokens;
        while (tokens.size() < rows[0].size()) tokens.push_back(read_token(item.c_str()));
        auto found = rows_left.find(key_of(tokens));
        if (found != rows_left.end() && found->second-- > 0) continue;
        const char *fault = found != rows_left.end() ? "comes too often" : "is not expected";
        bool is_readable = !are_integers || std::all_of(tokens.begin(), tokens.end(), is_integer);
        string message = item + " is `" + shorten(to_text(tokens)) + "`, which " + fault;
        finish(is_readable ? "WA" : "PE", message);
    }
}

// Reads one token of the answer, and rejects it unless it stands for `value`, whose text is
// `wanted`. It is token `number` of `count`.
template <class T>
void check_answer_token([[maybe_unused]] const T &value, const string &wanted, std::size_t number,
                        std::size_t count) {
    string token = read_token(("`" + shorten(wanted) + "`").c_str());
    bool is_readable = true;
    bool is_right = token == wanted;
    if constexpr (std::is_floating_point_v<T>) {
        double given;
        is_readable = parse_real(token, given);
        is_right = is_readable && is_close(given, value);
    } else if constexpr (std::is_integral_v<T>) {
        is_readable = is_integer(token);
    }
    if (is_right) return;
    string subject = count == 1 ? "the answer" : to_text("token", number, "of the answer");
    string message = subject + " is `" + shorten(token) + "`; expected " + shorten(wanted);
    finish(is_readable ? "WA" : "PE", message);
}

// An integer parameter, and a condition. Any argument needs a conversion to fit these. So if a judge has
// a function of its own with the name of a call, such as `int pick(int lo, int hi)`, that one is chosen.
struct Integer {
    long long value;

    template <class T, class = std::enable_if_t<std::is_convertible_v<T, long long>>>
    Integer(const T &number) : value(number) {}
    operator long long() const { return value; }
};
struct Condition {
    bool holds;

    template <class T> Condition(const T &value) : holds(bool(value)) {}
};

// The limit of query(). It is a type of its own so that query('?') is not taken for a limit of 63.
struct QueryLimit {
    long long most;

    template <class T, class = std::enable_if_t<std::is_convertible_v<T, long long>>>
    QueryLimit(const T &value) {
        require(!std::is_same_v<T, char>, "a mark must be a string, as in query(\"?\")");
        if constexpr (std::is_floating_point_v<T>) {
            require(!std::isnan(value), "the limit of query() is NaN");
            if (value >= 9e18) most = NO_LIMIT;
            else if (value < 0) most = -1;
            else most = (long long)value;
        } else {
            most = value;
        }
    }
};

inline void count_against(long long limit) {
    Run &run = this_run();
    long long count = ++run.spending.queries;
    if (count > limit && run.is_too_much(count, limit)) {
        string message = to_text("query", count, "is over the limit of", limit);
        if (run.spending.has_answered) {
            message += ", counted past an answer (only tests() starts a new count)";
        }
        finish("QLE", message);
    }
    long long total = ++run.total_spending.queries, total_limit = run.total_spending.query_limit;
    if (total > total_limit && run.is_too_much(total, total_limit)) {
        finish("QLE", to_text("query", total, "of all tests is over their limit of", total_limit));
    }
}

// ---- Tests and passes ----

// Any values, as say() would send them.
struct Text {
    string text;

    template <class... T> Text(const T &...values) : text(to_text(values...)) {}
};

// The options of tests() and draw_tests(). A judge gives them by name, as in `{.total_size = 2000}`.
struct TestOptions {
    long long least = 1;
    long long total_size = NO_LIMIT;
    long long total_queries = NO_LIMIT;
    Text header = "";
};

// Starts a test with a fresh budget. The number 0 says that the tests are over.
inline void begin_test(long long number, long long count) {
    Run &run = this_run();
    keep_if_closest(run.spending);
    run.spending = Spending();
    run.test_number = number;
    run.test_count = count;
    run.lines_said_in_test = 0;
    run.tokens_read_in_test = 0;
}

// Plays a test, and rejects if that returns the boolean false. `line` is the one to name then.
template <class Test> void reject_if_false(Test test, int line) {
    if constexpr (!std::is_same_v<decltype(test()), bool>) {
        test();
    } else if (!test()) {
        this_run().judge_line = line;
        reject_with("the judge's test returned false");
    }
}

// Starts to replay the next recorded pass. If none is left, the real dialogue starts.
inline void begin_pass() {
    Run &run = this_run();
    run.is_replaying = !run.recorded_passes.empty();
    run.has_output_ended = run.is_replaying;
    run.solution_output.clear();
    if (run.is_replaying) {
        const string &record = run.recorded_passes[0];
        run.solution_output = record.substr(record.find(' ') + 1);
        std::replace(run.solution_output.begin(), run.solution_output.end(), '\f', '\n');
    }
    run.is_input_closed = false;
    run.position = 0;
    run.said_checksum = 0;
    run.tokens_read_in_test = 0;
}

// Ends a pass. After a pass with a live solution, it writes the next run's case file and exits.
// After a replayed pass, it checks that the judge said the same as before, and starts the next.
inline void end_pass() {
    Run &run = this_run();
    if (run.mode == "rivals") {
        run.has_output_ended = run.is_input_closed = false;
        return;
    }
    if (run.dialect == "cms") {
        // The process for the next pass is running already.
        require(!run.later_pipes.empty(), "restart() needs one more process than the task has");
        std::tie(run.input_fd, run.output_fd) = run.later_pipes.front();
        run.later_pipes.erase(run.later_pipes.begin());
        return begin_pass();
    }
    string checksum = to_string(run.said_checksum);
    if (!run.is_replaying) {
        bool is_polygon = run.dialect == "polygon";
        bool is_first = run.case_text.find(PASS_MARK) == string::npos;
        require(is_first || !is_polygon, "Polygon runs a solution at most twice");
        string record = PASS_MARK + checksum + " ";
        for (char byte : run.solution_output) record += byte == '\n' ? '\f' : is_space(byte) ? ' ' : byte;
        bool is_written = write_file(is_polygon ? run.tout_path : run.folder + "/nextpass.in", run.case_text + record);
        require(is_written, "cannot write the case for the next pass");
        finish("next", "");
    }
    bool has_said_the_same = split(run.recorded_passes[0])[0] == checksum;
    require(has_said_the_same, "the judge does not repeat itself; draw a seed for its moves");
    run.recorded_passes.erase(run.recorded_passes.begin());
    begin_pass();
}

// ---- Draws ----

// Tells colloq how the last draw is written in a case file.
inline void send_label(const string &label) {
    write_all(this_run().output_fd, "= " + label + "\n");
}

// Tells colloq, in the mode "trace", which reply would have given the last draw. If the draw has rules
// beyond its bounds, this waits until colloq has checked them.
template <class Values>
void trace_draw(const string &request, const Values &values, bool has_rules = false) {
    if (this_run().mode != "trace") return;
    string line = request + ": " + to_text(values);
    if (!has_rules) return tell_colloq(line);
    Words reply = ask_colloq("check " + line);
    if (reply.at(0) == "flaw") reject_case_file(to_text(Words(reply.begin() + 1, reply.end())));
}

inline string describe_call(const string &kind) {
    return to_text("the", kind + "() in line", this_run().judge_line, "of the judge");
}

// Takes the next `count` tokens of the case file, on whichever lines they are.
inline Words take_from_case(const string &kind, long long count) {
    Run &run = this_run();
    Words tokens;
    while ((long long)tokens.size() < count) {
        if (run.case_tokens_used == run.case_tokens.size()) {
            string call = describe_call(kind);
            if (tokens.empty()) reject_case_file("the file ends before " + call);
            reject_case_file(to_text(call, "needs", count, "values, not", tokens.size()));
        }
        tokens.push_back(run.case_tokens[run.case_tokens_used++].first);
    }
    return tokens;
}

// How many tokens of the case file the next choice() takes. That is the rest of the line if it is a
// label, and otherwise the longest label that fits.
inline long long length_of_next_label(const Words &labels) {
    const auto &tokens = this_run().case_tokens;
    std::size_t first = this_run().case_tokens_used, longest = 1, fitting = 0, on_line = 1;
    for (const string &label : labels) longest = std::max(longest, split(label).size());
    string text;
    for (std::size_t last = first; last < std::min(first + longest, tokens.size()); last++) {
        text = to_text(text, tokens[last].first);
        bool is_on_line = tokens[last].second == tokens[first].second;
        if (is_on_line) on_line = last - first + 1;
        if (std::find(labels.begin(), labels.end(), text) == labels.end()) continue;
        fitting = last - first + 1;
        bool ends_line = last + 1 == tokens.size() || tokens[last + 1].second != tokens[last].second;
        if (is_on_line && ends_line) break;
    }
    return fitting ? fitting : on_line;
}

// Returns the tokens of the next draw. Either colloq makes them from `request`, or
// they come from the case file. `kind` is the name of the judge's call.
inline Words draw_tokens(const string &kind, const string &request, long long count, int line) {
    Run &run = this_run();
    if (run.are_draws_over) {
        fail(kind + "() comes after the first read, a pick or the tests; use pick() during play");
    }
    run.has_drawn = true;
    if (run.asks_for_draws()) {
        Words reply = ask_colloq(kind + " " + request);
        if (!reply.empty() && reply[0] == "impossible") {
            fail(to_text(Words(reply.begin() + 1, reply.end())));
        }
        if (reply == Words{"discard"}) finish("discard", "");
        return reply;
    }
    Words tokens = take_from_case(kind, count);
    if (run.mode == "check") {
        string text = to_text(tokens);
        for (char byte : text + "\n") {
            run.canonical_case += byte == ' ' && kind == "letter_grid" ? '\n' : byte;
        }
        // colloq lists the draws of a case, each with its test, its line of the judge and its kind.
        if (kind != "tests" && run.dialect == "colloq") {
            string place = to_text(run.test_number, line, kind);
            write_all(run.output_fd, place + " " + text.substr(0, LONGEST_SHOWN) + "\n");
        }
    }
    return tokens;
}

inline std::vector<long long> draw_integers(const string &kind, long long n, long long lo,
                                            long long hi, int line) {
    this_run().judge_line = line;
    if (n < 0 || n > 10000000) fail(to_text(kind + "() cannot draw", n, "values"));
    if (lo > hi && n > 0) fail(to_text(kind + "() has no value from", lo, "to", hi, "to draw"));
    std::vector<long long> values;
    for (const string &token : draw_tokens(kind, to_text(n, lo, hi), n, line)) {
        long long value;
        if (!parse_int(token, value) || value < lo || value > hi) {
            reject_case_file(to_text("`" + shorten(token) + "` is no integer from", lo, "to", hi));
        }
        values.push_back(value);
        this_run().sum_of_draws += value;
    }
    bool has_only_bounds = kind == "integer" || kind == "integers" || kind == "tests" ||
                           (kind == "size" && this_run().total_size == NO_LIMIT);
    trace_draw(to_text(kind, n, lo, hi), values, !has_only_bounds);
    if (this_run().find_flaw) {
        string flaw = this_run().find_flaw(kind, values, hi);
        if (!flaw.empty()) reject_case_file(to_text(describe_call(kind), flaw));
    }
    return values;
}

using Pairs = std::vector<std::pair<long long, long long>>;

inline Pairs in_pairs(const std::vector<long long> &values) {
    Pairs pairs;
    for (std::size_t at = 1; at < values.size(); at += 2) pairs.emplace_back(values[at - 1], values[at]);
    return pairs;
}

inline Pairs draw_pairs(const string &kind, long long n, long long lo, long long hi, int line) {
    this_run().judge_line = line;
    if (n < 0 || n > LLONG_MAX / 2) fail(to_text(kind + "() cannot draw", n, "pairs"));
    return in_pairs(draw_integers(kind, 2 * n, lo, hi, line));
}

inline Words draw_words(const string &kind, long long count, long long length,
                        const string &alphabet, int line) {
    this_run().judge_line = line;
    require(is_token(alphabet), "an alphabet needs letters, and no spaces");
    if (count < 0 || length < 0) fail(kind + "() has a negative length");
    Words letters = split_letters(alphabet);
    string request = to_text(count * length, 0, letters.size() - 1, length);
    // In a case file each word is one token, or none if it is empty.
    Words tokens = draw_tokens(kind, request, length ? count : 0, line);
    if (this_run().asks_for_draws()) {
        Words words(count);
        for (std::size_t at = 0; at < tokens.size(); at++) {
            words[at / length] += letters[std::stoul(tokens[at])];
        }
        send_label(to_text(words));
        return words;
    }
    std::vector<std::size_t> indices;
    for (const string &text : tokens) {
        if (add_letters(text, length, letters, indices)) continue;
        reject_case_file("`" + shorten(text) + "` is no " + describe_word(length, alphabet));
    }
    trace_draw(to_text(kind, request), indices);
    tokens.resize(count);
    return tokens;
}

// One argument of subtask().
template <class T> struct SubtaskValue {
    long long points;
    T value;
};

// Draws the number of the case's subtask, given the points of each.
inline long long draw_subtask(const std::vector<long long> &points, int line) {
    Run &run = this_run();
    run.judge_line = line;
    require(!run.has_drawn, "call subtask() once, before tests() and before any other draw");
    require(!run.has_score, "score() comes before subtask()");
    require(!points.empty(), "subtask() needs pairs (points, value)");
    for (long long part : points) {
        if (part < 1 || part > MOST_POINTS) fail(to_text("points must be whole numbers from 1 to", MOST_POINTS));
    }
    string token = draw_tokens("subtask", to_text(points), 1, line)[0];
    long long number, count = points.size();
    if (!parse_int(token, number) || number < 1 || number > count) {
        reject_case_file(to_text("`" + shorten(token) + "` is no subtask from 1 to", count));
    }
    if (run.wanted_subtask && run.wanted_subtask != number) {
        reject_case_file(to_text("the subtask is", token + ", and not", run.wanted_subtask));
    }
    run.subtask_points = points[number - 1];
    run.subtask_count = count;
    return run.subtask = number;
}

// Checks and keeps the options of tests(), and draws the number of tests.
inline long long draw_test_count(long long most, const TestOptions &options, int line) {
    Run &run = this_run();
    require(!run.test_number, "tests() cannot be nested");
    require(options.total_size >= 0 && options.total_queries >= 0, "a total of tests() is negative");
    require(options.least >= 1, "a case needs at least one test");
    run.total_size = options.total_size;
    run.total_spending = Spending();
    run.total_spending.query_limit = options.total_queries;
    if (run.total_size != NO_LIMIT) tell_colloq(to_text("total_size", run.total_size));
    return draw_integers("tests", 1, options.least, most, line)[0];
}

// Calls `run_test` for each test, in which the judge may draw.
template <class RunTest> void run_tests(long long count, RunTest run_test) {
    long long number = 1;
    while (number <= count) {
        begin_test(number, count);
        this_run().are_draws_over = false;
        tell_colloq("test");
        try {
            run_test();
        } catch (const DrawAgain &) {
            continue;
        } catch (const DrawsComplete &) {
        }
        number++;
    }
    begin_test(0, 0);
    // No draw may follow, since what the judge does next may depend on how the tests went.
    this_run().are_draws_over = false;
    end_draws();
}

// Reads the seed and the picks. `Picker` describes their form.
inline void load_picks(const Words &tokens) {
    Picker &picker = this_run().picker;
    std::vector<long long> seed;
    for (const string &token : tokens) {
        long long value;
        if (token == "#picks") {
            picker.listed.emplace_back();
        } else if (parse_int(token, value)) {
            (picker.listed.empty() ? seed : picker.listed.back()).push_back(value);
        } else if (token != "#seed" || !seed.empty() || !picker.listed.empty()) {
            finish("misfit", "`" + shorten(token) + "` is no pick");
        }
    }
    bool is_too_long = seed.size() > 3;
    seed.resize(3);
    std::tie(picker.seed, picker.low, picker.high) = std::tie(seed[0], seed[1], seed[2]);
    if (is_too_long || std::min({seed[0], seed[1], seed[2]}) < 0 || picker.low + picker.high > 100) {
        finish("misfit", "`#seed` takes a number, and then two percentages");
    }
    picker.is_loaded = true;
}

// Whether a type is made only of numbers and strings, so that a case file can show its values.
template <class T, class = void> constexpr bool is_plain = std::is_arithmetic_v<T> || is_text<T>;
template <class A, class B> constexpr bool is_plain<std::pair<A, B>> = is_plain<A> && is_plain<B>;
template <class T> constexpr bool is_plain<std::vector<T>> = is_plain<T>;

// How each item of a choice() is written in a case file. That is its text, if no item is blank and
// no two different items read the same. Otherwise the items are numbered from 1.
template <class T> Words choice_labels(const std::vector<T> &items) {
    if constexpr (is_plain<T>) {
        Words labels;
        std::vector<std::pair<string, string>> labels_and_texts;
        for (const auto &item : items) {
            string text = to_text(item);
            labels.push_back(to_text(split(text)));
            labels_and_texts.emplace_back(labels.back(), text);
        }
        auto first = labels_and_texts.begin();
        auto last = labels_and_texts.end();
        std::sort(first, last);
        auto clash = [](const auto &a, const auto &b) {
            return a.first == b.first && a.second != b.second;
        };
        bool has_blank = labels_and_texts[0].first.empty();
        if (!has_blank && std::adjacent_find(first, last, clash) == last) return labels;
    }
    Words numbers;
    while (numbers.size() < items.size()) numbers.push_back(to_string(numbers.size() + 1));
    return numbers;
}

// ---- The start and the end of the process ----

// Reads the case file: its draws, its picks, and then the records of any earlier passes.
inline void load_case(int descriptor) {
    Run &run = this_run();
    while (read_more(descriptor, run.case_text)) {}
    const string &text = run.case_text;
    std::size_t draws_end = std::min(text.find(PASS_MARK), text.size());
    bool has_byte_order_mark = text.compare(0, 3, "\xef\xbb\xbf") == 0;
    for (std::size_t start = has_byte_order_mark ? 3 : 0, number = 1; start < draws_end; number++) {
        std::size_t end = std::min(text.find('\n', start), draws_end);
        Words tokens = split(text.substr(start, end - start));
        auto begins_with = [&](const char *mark) { return text.compare(start, std::strlen(mark), mark) == 0; };
        bool has_mark = begins_with("#seed") || begins_with("#picks") || begins_with(COPY_MARK);
        if (has_mark || !run.pick_lines.empty()) {
            run.pick_lines += to_text(tokens) + "\n";
        } else {
            for (string &token : tokens) run.case_tokens.emplace_back(std::move(token), number);
        }
        start = end + 1;
    }
    load_picks(split(run.pick_lines.substr(0, run.pick_lines.find(COPY_MARK))));
    for (std::size_t start = draws_end; start < text.size();) {
        start += std::strlen(PASS_MARK);
        std::size_t end = std::min(text.find(PASS_MARK, start), text.size());
        run.recorded_passes.push_back(text.substr(start, end - start));
        start = end;
    }
    begin_pass();
}

inline void on_signal(int signal) {
    std::signal(signal, SIG_DFL);
    if (signal == SIGABRT) fail("SIGABRT: a failed assertion");
    const char *message = "SIGSEGV: a bad memory access";
    if (signal == SIGFPE) message = "SIGFPE: a division by zero";
    if (signal == SIGILL) message = "SIGILL: an illegal instruction";
    fail(message, /* is_fault */ true);
}

inline void on_uncaught_exception() {
    try {
        if (std::current_exception()) throw;
    } catch (const std::exception &error) {
        fail(string("an uncaught exception: ") + error.what());
    } catch (...) {
    }
    fail("an uncaught exception");
}

// Gives the verdict when the judge returns from main() or calls exit().
inline void on_judge_exit(int judge_status, void *) {
    if (judge_status != 0) {
        finish("JE", to_text("exit status", judge_status, "is no verdict; use reject()"));
    }
    require(!this_run().test_number,
            "it came to its end in the middle of tests(); use return or reject()");
    int status = accept_if_complete();
#ifndef __GLIBC__
    // Without glibc, `judge_status` is always 0. Returning lets the process exit with the judge's
    // real status, so that a failure is not hidden.
    if (status == 0) return;
#endif
    std::_Exit(status);
}

// Moves the dialogue's pipes to other descriptors, where cin and cout cannot disturb them. What
// the judge prints then goes to stderr.
inline void take_standard_streams() {
    Run &run = this_run();
    int pipe_ends[2];
#ifdef _WIN32
    _fmode = _O_BINARY;
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
    const char *null_device = "NUL";
    bool has_pipe = _pipe(pipe_ends, 64, _O_BINARY) == 0;
#else
    std::signal(SIGPIPE, SIG_IGN);
    const char *null_device = "/dev/null";
    bool has_pipe = ::pipe(pipe_ends) == 0;
#endif
    run.input_fd = ::dup(0);
    run.output_fd = ::dup(1);
    if (has_pipe) {
        // Stdin becomes a pipe that holds one byte. If the byte has gone at the end, the judge has
        // tried to read the solution's output from stdin.
        write_all(pipe_ends[1], "\n");
        ::close(pipe_ends[1]);
        run.fake_stdin_fd = pipe_ends[0];
        ::dup2(run.fake_stdin_fd, 0);
    }
    if (run.has_tout() || run.dialect == "cms") {
        // Contest systems take the start of stderr for the verdict, so the judge's own log is
        // dropped.
        run.log_fd = ::dup(2);
        ::dup2(::open(null_device, O_WRONLY), 2);
    }
    ::dup2(2, 1);
}

// Takes the arguments `MODE CASE FOLDER`, which colloq puts last. Returns the case file's path.
inline const char *take_colloq_arguments(int count, char **arguments) {
    Run &run = this_run();
    if (count <= 3) {
        write_all(2, "this is a judge for `colloq run` and `colloq stress`\n");
        std::_Exit(2);
    }
    run.mode = arguments[count - 3];
    // colloq uses the mode "describe" to ask whether the judge can score or restart. Every report
    // of this kit says that, so a "check" run answers it.
    if (run.mode == "describe") run.mode = "check";
    run.folder = arguments[count - 1];
    return arguments[count - 2];
}

// Takes the arguments of an exported interactor. Returns the case file's path.
inline const char *take_dialect_arguments(int count, char **arguments) {
    Run &run = this_run();
    int needed = 3;
    if (run.dialect == "plain") needed = 1;
    if (run.has_tout()) needed = 2;
    if (count <= needed) {
        finish("misfit", "expected the " + run.dialect + " arguments, the first a case file");
    }
    run.mode = "play";
    if (run.has_tout()) run.tout_path = arguments[2];
    if (run.dialect == "icpc") run.folder = arguments[3];
    return arguments[1];
}

// Loads the case from stdin, and takes the subtask that it must have from the arguments.
inline void start_as_validator(int count, char **arguments) {
    Run &run = this_run();
    for (int index = 1; index + 1 < count; index++) {
        // The first name is that of Polygon and of an exported ICPC package. The second is task-maker's.
        string name = arguments[index];
        bool is_before_subtask = name == "--group" || name == "tm_validation_file";
        if (is_before_subtask) run.wanted_subtask = std::atoll(arguments[index + 1]);
    }
    run.mode = "check";
    load_case(run.input_fd);
}

// Loads the case from stdin, and opens the pair of pipes `FROM TO` of each pass.
inline void start_as_manager(int count, char **arguments) {
    Run &run = this_run();
    if (count < 3) finish("misfit", "expected the paths of two pipes, and a case on stdin");
    int case_fd = run.input_fd;
    run.score_fd = run.output_fd;
    for (int index = 1; index + 1 < count; index += 2) {
        // Opening waits for the other side, which opens its input first.
        int output_fd = ::open(arguments[index + 1], O_WRONLY);
        int input_fd = ::open(arguments[index], O_RDONLY);
        if (output_fd < 0 || input_fd < 0) finish("misfit", "cannot open the pipes to the solution");
        run.later_pipes.emplace_back(input_fd, output_fd);
    }
    std::tie(run.input_fd, run.output_fd) = run.later_pipes.front();
    run.later_pipes.erase(run.later_pipes.begin());
    run.mode = "play";
    load_case(case_fd);
}

inline string read_file(const string &path) {
    string text;
    int file = ::open(path.c_str(), O_RDONLY);
    while (read_more(file, text)) {}
    ::close(file);
    return text;
}

// Forks a process for each case, which is much quicker than starting the program again. It returns
// only in those processes. Without fork(), it returns at once, and the run has just one case.
inline void fork_for_each_case() {
#ifndef _WIN32
    int pipe_ends[2];
    while (::pipe(pipe_ends) == 0) {
        this_run().next_case_fd = pipe_ends[1];
        if (::fork() <= 0) return;
        ::close(pipe_ends[1]);
        char byte;
        if (::read(pipe_ends[0], &byte, 1) != 1) std::_Exit(0);
        ::close(pipe_ends[0]);
    }
#endif
}

// Runs before main(), and before the judge's global variables, which may already draw.
__attribute__((constructor(101))) static void start(int count, char **arguments) {
    Run &run = this_run();
#ifdef _WIN32
    count = __argc;
    arguments = __argv;
#endif
    take_standard_streams();
    for (int signal : {SIGABRT, SIGFPE, SIGILL, SIGSEGV}) std::signal(signal, on_signal);
    std::set_terminate(on_uncaught_exception);
#ifdef __GLIBC__
    on_exit(on_judge_exit, nullptr);
#else
    std::atexit([] { on_judge_exit(0, nullptr); });
#endif
    if (run.is_validator()) return start_as_validator(count, arguments);
    if (run.dialect == "cms") return start_as_manager(count, arguments);
    const char *case_path = run.dialect == "colloq" ? take_colloq_arguments(count, arguments)
                                                    : take_dialect_arguments(count, arguments);
    if (run.mode == "rivals") {
        run.recording.expected = read_file(run.folder + "/said");
        run.recording.lines = read_file(run.folder + "/heard");
    }
    if (run.has_many_cases()) fork_for_each_case();
    if (run.asks_for_draws()) return;
    int file = ::open(case_path, O_RDONLY);
    if (file < 0) finish("misfit", string("cannot read the case file: ") + std::strerror(errno));
    load_case(file);
}

}  // namespace detail

// The rest of this file is what a judge calls. `detail::Pairs` is a vector of pairs of `long long`.
// A judge never passes `line`: the compiler fills in the line of the call, for messages.

// ---- Drawing the secret ----

// Chooses the case's subtask from pairs of points and a value, and returns its value. For a value of
// another type, name that type, as in `subtask<std::pair<int, int>>({{30, {10, 5}}, {70, {99, 7}}})`.
template <class T = long long>
T subtask(std::initializer_list<detail::SubtaskValue<T>> subtasks, int line = __builtin_LINE()) {
    std::vector<long long> points;
    for (const auto &listed : subtasks) points.push_back(listed.points);
    return subtasks.begin()[detail::draw_subtask(points, line) - 1].value;
}

// Draws an integer that says how large the case is.
inline long long size(long long lo, long long hi, int line = __builtin_LINE()) {
    detail::Run &run = detail::this_run();
    long long value = detail::draw_integers("size", 1, lo, hi, line)[0];
    run.size = run.has_size ? std::max(run.size, value) : value;
    run.has_size = true;
    return value;
}

// Draws an integer from lo to hi.
inline long long integer(long long lo, long long hi, int line = __builtin_LINE()) {
    return detail::draw_integers("integer", 1, lo, hi, line)[0];
}

// Draws n integers from lo to hi.
inline std::vector<long long> integers(long long n, long long lo, long long hi,
                                       int line = __builtin_LINE()) {
    return detail::draw_integers("integers", n, lo, hi, line);
}

// Draws a number from lo to hi.
inline double real(double lo, double hi, int line = __builtin_LINE()) {
    using namespace detail;
    this_run().judge_line = line;
    require(-1e18 <= lo && lo <= hi && hi <= 1e18, "real() has no value to draw");
    string token = draw_tokens("real", to_text(lo, hi), 1, line)[0];
    double value;
    if (!parse_real(token, value) || value < lo || value > hi) {
        reject_case_file(to_text("`" + shorten(token) + "` is no number from", lo, "to", hi));
    }
    trace_draw(to_text("real", lo, hi), token);
    return value;
}

// Draws a permutation of 1 to n.
inline std::vector<long long> permutation(long long n, int line = __builtin_LINE()) {
    return detail::draw_integers("permutation", n, 1, n, line);
}

// Draws n different integers from lo to hi.
inline std::vector<long long> distinct_integers(detail::Integer n, detail::Integer lo, detail::Integer hi,
                                                int line = __builtin_LINE()) {
    return detail::draw_integers("distinct_integers", n, lo, hi, line);
}

// Draws n different pairs of integers from lo to hi.
inline detail::Pairs distinct_points(detail::Integer n, detail::Integer lo, detail::Integer hi,
                                     int line = __builtin_LINE()) {
    return detail::draw_pairs("distinct_points", n, lo, hi, line);
}

// Draws the n - 1 edges of a tree on 1 to n.
inline detail::Pairs tree(long long n, int line = __builtin_LINE()) {
    detail::require(n >= 1, "tree() has no vertex");
    return detail::draw_pairs("tree", n - 1, 1, n, line);
}

// Draws m undirected edges on 1 to n, with no loop and no repeated edge.
inline detail::Pairs simple_graph(detail::Integer n, detail::Integer m, int line = __builtin_LINE()) {
    return detail::draw_pairs("simple_graph", m, 1, n, line);
}

// Draws the m edges of a connected simple graph on 1 to n.
inline detail::Pairs connected_graph(detail::Integer n, detail::Integer m, int line = __builtin_LINE()) {
    return detail::draw_pairs("connected_graph", m, 1, n, line);
}

// Draws m different directed edges on 1 to n that form no cycle.
inline detail::Pairs acyclic_graph(detail::Integer n, detail::Integer m, int line = __builtin_LINE()) {
    return detail::draw_pairs("acyclic_graph", m, 1, n, line);
}

// Draws a string of n of these letters.
inline std::string word(long long n, const std::string &alphabet = "abcdefghijklmnopqrstuvwxyz",
                        int line = __builtin_LINE()) {
    return detail::draw_words("word", 1, n, alphabet, line)[0];
}

// Draws a string of these letters for each row.
inline std::vector<std::string>
letter_grid(detail::Integer rows, detail::Integer columns,
            const std::string &alphabet = "abcdefghijklmnopqrstuvwxyz", int line = __builtin_LINE()) {
    return detail::draw_words("letter_grid", rows, columns, alphabet, line);
}

// Draws one of the items.
template <class Items, class T = typename Items::value_type>
T choice(const Items &items, int line = __builtin_LINE()) {
    using namespace detail;
    this_run().judge_line = line;
    std::vector<T> listed(std::begin(items), std::end(items));
    require(!listed.empty(), "choice() has no item to draw");
    Words labels = choice_labels(listed);
    string request = to_text(1, 0, listed.size() - 1);
    Words tokens = draw_tokens("choice", request, length_of_next_label(labels), line);
    string label = to_text(tokens);
    if (this_run().asks_for_draws()) {
        label = labels[std::stoul(tokens[0])];
        send_label(label);
    }
    auto found = std::find(labels.begin(), labels.end(), label);
    if (found != labels.end()) {
        trace_draw("choice " + request, found - labels.begin());
        return listed[found - labels.begin()];
    }
    string all_labels;
    for (const string &known : labels) all_labels += (all_labels.empty() ? "" : ", ") + known;
    reject_case_file("`" + shorten(label) + "` is none of " + shorten(all_labels));
}

template <class T> T choice(std::initializer_list<T> items, int line = __builtin_LINE()) {
    return choice(std::vector<T>(items), line);
}

inline char choice(const char *letters, int line = __builtin_LINE()) {
    return choice(std::string(letters), line);
}

inline std::string choice(std::initializer_list<const char *> items, int line = __builtin_LINE()) {
    return choice(detail::Words(items.begin(), items.end()), line);
}

// Discards a case that the statement rules out.
inline void assume(bool condition, int line = __builtin_LINE()) {
    using namespace detail;
    Run &run = this_run();
    run.judge_line = line;
    require(!run.are_draws_over, "assume() must come before the first read or pick()");
    if (condition) return;
    if (!run.asks_for_draws()) {
        reject_case_file(to_text("the assume() in line", line, "of the judge rules this case out"));
    }
    // Within tests(), colloq may have only this test drawn again, and keep the earlier ones.
    if (run.test_number && ask_colloq("discard") == Words{"again"}) throw DrawAgain();
    finish("discard", "");
}

// Adds a value to the secret that a failure shows, or replaces the one of that name.
template <class T> void reveal(const detail::Text &name, const T &value) {
    using namespace detail;
    auto &values = this_run().revealed[this_run().test_number];
    string plain_name = to_text(split(name.text));
    auto has_name = [&](const auto &entry) { return entry.first == plain_name; };
    auto found = std::find_if(values.begin(), values.end(), has_name);
    if (found == values.end()) values.emplace_back(plain_name, summarize(value));
    else found->second = summarize(value);
}

// ---- Choosing during play ----

// Chooses an integer from lo to hi during play. No draw may follow it in the same test.
template <class Unused = void> long long pick(detail::Integer lo, detail::Integer hi, int line = __builtin_LINE()) {
    using namespace detail;
    (void)&notes_pick<Unused>;
    Run &run = this_run();
    run.judge_line = line;
    end_draws();
    if (lo > hi) fail(to_text("pick() has no value from", lo.value, "to", hi.value));
    if (!run.picker.is_loaded) load_picks(ask_colloq("picks"));
    return run.picker.pick(std::max(run.test_number - 1, 0LL), lo, hi);
}

// Chooses one of the items during play.
template <class Items, class T = typename Items::value_type>
T pick_from(const Items &items, int line = __builtin_LINE()) {
    detail::this_run().judge_line = line;
    detail::require(std::size(items) > 0, "pick_from() has no item to pick");
    return *std::next(std::begin(items), colloq::pick<Items>(0, std::size(items) - 1, line));
}

template <class T> T pick_from(std::initializer_list<T> items, int line = __builtin_LINE()) {
    return colloq::pick_from(std::vector<T>(items), line);
}

// ---- Talking to the solution ----

// Sends one line, with containers and pairs flattened.
template <class... T> void say(const T &...values) {
    detail::require(!detail::this_run().is_input_closed, "say() comes after close_input()");
    if (detail::this_run().has_solution()) detail::send_line(detail::to_text(values...) + "\n");
}

// Sends each item as a line of its own.
template <class Items> void say_lines(const Items &items) {
    for (const auto &item : items) colloq::say(item);
}

// Ends the solution's input, for a solution that reads all of it before it writes.
template <class Unused = void> void close_input() {
    if (detail::this_run().has_solution()) detail::close_solution_input();
}

// Reads a token.
inline std::string read() { return detail::read_token("another token"); }

// Reads the next token, and all others that follow it on its line.
template <class Unused = void> std::vector<std::string> read_line() {
    detail::Words tokens{detail::read_token("another line")};
    while (detail::has_token_on_line()) tokens.push_back(detail::next_token());
    return tokens;
}

// Reads a token, which must be one of the words.
template <class... T> std::string read_one_of(const T &...words) {
    using namespace detail;
    Words texts{detail::to_text(words)...};
    require(!texts.empty() && std::all_of(texts.begin(), texts.end(), is_token),
            "read_one_of() needs words of one token each");
    string token = read_token("another token");
    if (std::find(texts.begin(), texts.end(), token) == texts.end()) reject_mark(token, texts, "");
    return token;
}

// Reads a token that consists of n of these letters.
inline std::string read_word(detail::Integer n, const std::string &alphabet = "abcdefghijklmnopqrstuvwxyz") {
    using namespace detail;
    if (n < 1) fail(to_text("read_word() cannot read", n.value, "letters"));
    string token = read_token("a word");
    std::vector<std::size_t> indices;
    if (!add_letters(token, n, split_letters(alphabet), indices)) {
        reject_token(token, "a " + describe_word(n, alphabet), /* is_malformed */ true);
    }
    return token;
}

// Checks a token that has been read already, as read_int() would have.
inline long long as_int(const std::string &token, detail::Integer lo = LLONG_MIN, detail::Integer hi = LLONG_MAX,
                        int line = __builtin_LINE()) {
    using namespace detail;
    this_run().judge_line = line;
    long long value;
    bool fits = parse_int(token, value);
    if (!fits || value < lo || value > hi) reject_integer(token, fits, lo, hi);
    return value;
}

// Reads an integer from lo to hi.
inline long long read_int(long long lo = LLONG_MIN, long long hi = LLONG_MAX,
                          int line = __builtin_LINE()) {
    detail::this_run().judge_line = line;
    return colloq::as_int(detail::read_token("an integer"), lo, hi, line);
}

// Reads n integers from lo to hi.
inline std::vector<long long> read_ints(long long n, long long lo = LLONG_MIN,
                                        long long hi = LLONG_MAX, int line = __builtin_LINE()) {
    using namespace detail;
    this_run().judge_line = line;
    if (n < 0) fail(to_text("read_ints() cannot read", n, "values"));
    begin_read();
    std::vector<long long> values;
    while ((long long)values.size() < n) values.push_back(read_int(lo, hi, line));
    return values;
}

// Reads n different integers from lo to hi.
inline std::vector<long long> read_distinct(detail::Integer n, detail::Integer lo = LLONG_MIN,
                                            detail::Integer hi = LLONG_MAX, int line = __builtin_LINE()) {
    using namespace detail;
    this_run().judge_line = line;
    if (n < 0) fail(to_text("read_distinct() cannot read", n.value, "values"));
    begin_read();
    std::vector<long long> values;
    std::map<long long, long long> counts;
    while ((long long)values.size() < n) {
        long long value = values.emplace_back(read_int(lo, hi, line));
        if (++counts[value] == 1) continue;
        finish("WA", to_text("the solution sent", value, "twice; expected", n.value, "different values"));
    }
    return values;
}

// Reads a decimal number from lo to hi.
inline double read_real(double lo = -HUGE_VAL, double hi = HUGE_VAL, int line = __builtin_LINE()) {
    using namespace detail;
    this_run().judge_line = line;
    require(!std::isnan(lo) && !std::isnan(hi), "a bound of read_real() is NaN");
    string token = read_token("a number");
    double value = read_number(token);
    if (value < lo || value > hi) {
        reject_token(token, to_text("a number from", lo, "to", hi), /* is_malformed */ false);
    }
    return value;
}

// Reads the mark that starts a query, counts the query, and returns the mark. The end mark is not
// counted, and gives a false value. Without marks, any token but the end mark starts a query, and
// is left for the next read.
inline Mark query(std::initializer_list<std::string> marks,
                  detail::QueryLimit limit = detail::NO_LIMIT, const std::string &end = "!",
                  int line = __builtin_LINE()) {
    using namespace detail;
    Run &run = this_run();
    Spending &spending = run.spending;
    run.judge_line = line;
    spending.query_limit = limit.most;
    require(std::all_of(marks.begin(), marks.end(), is_token) && (end.empty() || is_token(end)),
            "a mark must be one token, with no spaces");
    string token = read_token("a query or the answer");
    if (token == end) {
        spending.has_answered = true;
        return Mark();
    }
    bool has_marks = marks.size() > 0;
    if (has_marks && std::find(marks.begin(), marks.end(), token) == marks.end()) {
        reject_mark(token, marks, end);
    }
    count_against(limit.most);
    if (!has_marks) {
        // Put the token back for the next read. This comes after the limit check, so that the
        // dialogue that colloq shows for QLE includes the token.
        run.position = run.token_start;
        run.tokens_read_in_test--;
    }
    return {token};
}

inline Mark query(const std::string &mark, detail::QueryLimit limit = detail::NO_LIMIT,
                  const std::string &end = "!", int line = __builtin_LINE()) {
    return query({mark}, limit, end, line);
}

inline Mark query(detail::QueryLimit limit = detail::NO_LIMIT, const std::string &end = "!",
                  int line = __builtin_LINE()) {
    return query(std::initializer_list<std::string>(), limit, end, line);
}

// Counts a query without reading anything, for a protocol that has no marks.
template <class Unused = void> void count_query(detail::QueryLimit limit = detail::NO_LIMIT) {
    detail::this_run().spending.query_limit = limit.most;
    detail::end_draws();
    detail::count_against(limit.most);
}

// Charges a price against a budget. Prices add up as they are written: seven of 0.1 fit in 0.7.
inline void spend(long double cost, long double limit) {
    using namespace detail;
    require(!std::isnan(cost) && cost != -HUGE_VAL, "the price is no number");
    require(!std::isnan(limit), "the budget is no number");
    CostAccount &account = this_run().spending.account;
    account.charge(cost, limit);
    if (!account.is_over || !this_run().is_too_much(account.total(), account.budget)) return;
    // Show all 17 digits only if 9 do not tell the total from the budget.
    char total[40], budget[40];
    for (int digits : {9, 17}) {
        std::snprintf(total, sizeof total, "%.*g", digits, account.total());
        std::snprintf(budget, sizeof budget, "%.*g", digits, account.budget);
        if (std::strcmp(total, budget) != 0) break;
    }
    finish("QLE", string("the cost comes to ") + total + ", over the budget of " + budget);
}

// ---- Giving the verdict ----

// Reads a token for each expected one, and rejects at the first that differs. A floating-point
// number may be off by 1e-6, absolutely or relatively.
template <class... T> void answer(const T &...expected) {
    using namespace detail;
    require(sizeof...(expected) > 0, "answer() needs the expected values");
    begin_read();
    (detail::require_finite(expected), ...);
    std::size_t count = split(to_text(expected...)).size();
    std::size_t number = 0;
    [[maybe_unused]] auto check = [&](const auto &value) {
        // A string may hold several tokens.
        for (const string &wanted : split(to_text(value))) {
            check_answer_token(value, wanted, ++number, count);
        }
    };
    (flatten(expected, check), ...);
}

// As answer(), but the items may come in any order. An item may have several values, as an edge has.
// If the items are sets, the values of each may come in any order too.
template <class Items> void answer_any_order(const Items &items) {
    using namespace detail;
    begin_read();
    detail::require_finite(items);
    constexpr bool are_sets = is_set<std::decay_t<decltype(*std::begin(items))>>;
    std::vector<Words> rows;
    for (const auto &item : items) {
        rows.push_back(split(detail::to_text(item)));
        if constexpr (are_sets) {
            require(rows.back().size() == item.size(),
                    "a set in answer_any_order() may hold only single values");
        }
        require(rows.back().size() == rows[0].size(),
                "the items of answer_any_order() must have equally many values");
    }
    std::vector<double> reals;
    bool are_integers = true;
    detail::flatten(items, [&](const auto &value) {
        using Value = std::decay_t<decltype(value)>;
        if constexpr (std::is_floating_point_v<Value>) reals.push_back(value);
        are_integers = are_integers && std::is_integral_v<Value>;
    });
    if (reals.empty()) {
        check_items_in_any_order(rows, are_sets, are_integers);
    } else {
        require(rows[0].size() == 1, "answer_any_order() takes a real number only as a whole item");
        check_reals_in_any_order(reals);
    }
}

template <class T> void answer_any_order(std::initializer_list<T> items) {
    colloq::answer_any_order(std::vector<T>(items));
}

// Ends the case with a wrong answer. Several values are joined as say() joins them.
template <class... T> [[noreturn]] void reject(const T &...reason) {
    detail::reject_with(detail::to_text(reason...));
}

// Calls reject() with the reason, unless the condition holds.
template <class... T> void expect(detail::Condition condition, const T &...reason) {
    if (!condition.holds) colloq::reject(reason...);
}

// Sets the score that the case gets if it is accepted.
template <class Unused = void> void score(double x) {
    using namespace detail;
    (void)&notes_score<Unused>;
    Run &run = this_run();
    require(run.scoring != "none", "score() in a package without scores");
    require(std::isfinite(x), "the score is no finite number");
    if (run.subtask && (x < 0 || x > 1)) fail(to_text("with subtasks, a score is a share from 0 to 1, and not", x));
    run.score = x;
    run.has_score = true;
}

// Sets a line, such as -1, that the solution gets when it is rejected. It is not sent once the
// dialogue has ended.
template <class T> void refusal(const T &line) {
    detail::Run &run = detail::this_run();
    run.refusal = detail::to_text(line);
    run.has_refusal = true;
}

// ---- Several tests or passes ----

// Draws t up to `most`, says it, and calls body(t) t times, each with a fresh budget. A test that
// returns false is a wrong answer.
//
// The option `least` is the lower bound of t. `total_size` bounds the sum of each size() over all
// tests, and `total_queries` the sum of their queries. The values in `header` follow t on its line.
template <class Body>
void tests(long long most, Body body, const detail::TestOptions &options = {},
           int line = __builtin_LINE()) {
    long long count = detail::draw_test_count(most, options, line);
    colloq::say(count, options.header.text);
    auto call_body = [&] {
        if constexpr (std::is_invocable_v<Body &, long long>) return body(count);
        else return body();
    };
    detail::run_tests(count, [&] { detail::reject_if_false(call_body, line); });
}

// Draws t as tests() does, but says nothing, and returns the results of t calls of draw().
// each_test() can then play them, in one pass or in several.
template <class Draw>
auto draw_tests(detail::Integer most, Draw draw, const detail::TestOptions &options = {},
                int line = __builtin_LINE()) {
    std::vector<decltype(draw())> results;
    detail::run_tests(detail::draw_test_count(most, options, line), [&] {
        results.push_back(draw());
        detail::require(!detail::this_run().are_draws_over,
                        "the function of draw_tests() may only draw; play in each_test()");
    });
    return results;
}

// Calls body(item) for each item of a vector as a test, with a fresh budget. A test that returns false
// is a wrong answer.
template <class Items, class Body>
void each_test(Items &&items, Body body, bool shuffled = false, int line = __builtin_LINE()) {
    using namespace detail;
    require(!this_run().test_number, "tests() cannot be nested");
    end_draws();
    std::vector<Picker::Bits> numbers(items.size());
    std::iota(numbers.begin(), numbers.end(), 1);
    Picker::Bits start = Picker::scramble(this_run().sum_of_draws);
    auto is_earlier = [&](Picker::Bits a, Picker::Bits b) {
        return Picker::scramble(start + a) < Picker::scramble(start + b);
    };
    if (shuffled) std::sort(numbers.begin(), numbers.end(), is_earlier);
    for (Picker::Bits number : numbers) {
        begin_test(number, numbers.size());
        detail::reject_if_false([&] { return body(items[number - 1]); }, line);
    }
    begin_test(0, 0);
}

// Waits for the solution to end. The next say() goes to a fresh process of the solution.
template <class Unused = void> void restart() {
    using namespace detail;
    (void)&notes_restart<Unused>;
    require(COLLOQ_MAY_RESTART, "restart() in an export that has only one pass");
    begin_read();
    expect_end_of_output();
    end_pass();
}

// ---- Working with graphs ----

// For each vertex from 0 to n, the vertices that these undirected edges join it to.
template <class Edges>
std::vector<std::vector<long long>> neighbours_of(detail::Integer n, const Edges &edges) {
    std::vector<std::vector<long long>> neighbours(n + 1);
    for (const auto &[u, v] : edges) {
        neighbours.at(u).push_back(v);
        neighbours.at(v).push_back(u);
    }
    return neighbours;
}

// For each vertex, the number of edges on a shortest path from the source, or else -1.
template <class Neighbours>
std::vector<long long> distances_from(detail::Integer source, const Neighbours &neighbours) {
    std::vector<long long> distances(std::size(neighbours), -1), reached{source.value};
    distances.at(source) = 0;
    for (std::size_t next = 0; next < reached.size(); next++) {
        long long vertex = reached[next];
        for (long long neighbour : neighbours[vertex]) {
            if (distances.at(neighbour) >= 0) continue;
            distances[neighbour] = distances[vertex] + 1;
            reached.push_back(neighbour);
        }
    }
    return distances;
}

}  // namespace colloq

#pragma pop_macro("int")

#endif
