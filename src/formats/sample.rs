//! Samples as people copy them from statements: two blocks, a table, or one box.

use crate::model::sample::{Sample, SampleLine};
use crate::model::transcript::Speaker;
use crate::text;

type Numbered<'a> = (u64, &'a str);

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    /// Above the lines of this side.
    Side(Speaker),
    /// Above a whole sample, or a button beside one.
    Title,
    /// Above prose.
    Note,
}

/// The samples in a text, or none if it has no known form.
pub fn parse(text: &str) -> Vec<Sample> {
    let text = text::plain_spaces(&text::plain_line_ends(text));
    let is_content =
        |(_, line): &Numbered<'_>| !line.trim().is_empty() && !line.trim().starts_with("```");
    let lines: Vec<Numbered<'_>> = (1..).zip(text.lines()).filter(is_content).collect();
    // On a whole page, the statement's own Input and Output sections come before the samples.
    let is_example = |(_, text): &Numbered<'_>| {
        let is_named =
            ["ample", "例", "ример"].iter().any(|word| text.to_lowercase().contains(word));
        is_named && block_heading(text).is_some_and(|heading| heading != Heading::Note)
    };
    let start = lines.iter().position(is_example).unwrap_or(0);
    let forms = [kattis, tables, blocks, dmoj];
    let has_solution =
        |sample: &Sample| sample.lines.iter().any(|line| line.speaker != Some(Speaker::Judge));
    let mut found = forms.into_iter().map(|form| form(&lines[start..]));
    found
        .find(|samples| !samples.is_empty() && samples.iter().all(has_solution))
        .unwrap_or_default()
}

fn line(number: u64, speaker: Option<Speaker>, text: &str) -> SampleLine {
    SampleLine { number, speaker, text: text.trim().to_owned() }
}

/// Numbers, punctuation and the words around a heading's own do not count.
fn heading(text: &str) -> Option<Heading> {
    const FILLERS: [&str; 17] = [
        "samples",
        "sample",
        "examples",
        "example",
        "standard",
        "interaction",
        "copy",
        "输入输出样例",
        "样例",
        "复制",
        "入出力例",
        "例",
        "примеры",
        "пример",
        "данные",
        "скопировать",
        "стандартный",
    ];
    let letters: String = text.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    match &*FILLERS.iter().fold(letters.clone(), |rest, filler| rest.replace(filler, "")) {
        "input" | "stdin" | "read" | "judgesprogram" | "interactorreplies" | "输入" | "入力"
        | "входные" | "ввод" => Some(Heading::Side(Speaker::Judge)),
        "output" | "outputforinput" | "stdout" | "write" | "yourprogram" | "contestantprints"
        | "输出" | "出力" | "выходные" | "вывод" => {
            Some(Heading::Side(Speaker::Solution))
        }
        "note"
        | "notes"
        | "explanation"
        | "explanationfor"
        | "explanationforoutput"
        | "explanationof"
        | "explanationforthe"
        | "scoring"
        | "constraints"
        | "subtasks"
        | "hint"
        | "说明提示"
        | "说明"
        | "примечание" => Some(Heading::Note),
        "" if !letters.is_empty() => Some(Heading::Title),
        _ => None,
    }
}

/// A side may well say `read` or `write`, so those words head only a table or a box.
fn block_heading(text: &str) -> Option<Heading> {
    let lower = text.to_lowercase();
    let is_button = lower.trim() == "copy";
    let is_command =
        ["read", "write", "copy", "hint"].iter().any(|word| lower.trim().starts_with(word));
    let is_limit = ["time limit", "memory limit"].iter().any(|name| lower.starts_with(name));
    heading(text).filter(|_| is_button || !is_command).or(is_limit.then_some(Heading::Note))
}

/// Whether a line is a sentence of the statement or the foot of a page, and so no message.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_sentence = words.len() > 5
        && words.iter().copied().filter(is_word).count() > 2
        && text.trim_end().ends_with(['.', ':']);
    is_sentence && text.trim_start().starts_with(char::is_uppercase) || text.contains('\u{a9}')
}

/// Input and Output blocks. Their blank lines say nothing reliable about the turns.
fn blocks(lines: &[Numbered<'_>]) -> Vec<Sample> {
    let (mut samples, mut side) = (Vec::<Sample>::new(), None);
    for &(number, text) in lines {
        match (block_heading(text), samples.last_mut()) {
            (Some(Heading::Side(speaker)), last) => {
                let is_new = |sample: &mut Sample| {
                    sample.lines.iter().any(|line| line.speaker == Some(Speaker::Solution))
                };
                if last.is_none_or(is_new) {
                    samples.push(Sample::default());
                }
                side = Some(speaker);
            }
            (Some(Heading::Note), _) => side = None,
            (None, _) if is_prose(text) => side = None,
            (None, Some(sample)) if side.is_some() => sample.lines.push(line(number, side, text)),
            _ => {}
        }
    }
    samples.retain(|sample| !sample.lines.is_empty());
    samples
}

/// How the cells of a table's rows are told apart.
enum Columns {
    Separated(char),
    /// By the character at which each begins.
    Aligned(Vec<usize>),
}

impl Columns {
    fn of(header: &str) -> Self {
        let letters: Vec<char> = header.chars().collect();
        let is_start = |&at: &usize| {
            letters[at] != ' ' && letters[at.saturating_sub(2)..at].iter().all(|&c| c == ' ')
        };
        let separator = ['\t', '|'].into_iter().find(|&separator| header.contains(separator));
        separator.map_or_else(
            || Self::Aligned((0..letters.len()).filter(is_start).collect()),
            Self::Separated,
        )
    }

    fn cells(&self, row: &str) -> Vec<String> {
        let plain = |cell: &str| cell.trim().trim_matches('`').trim().to_owned();
        match self {
            Self::Separated(separator) => row.split(*separator).map(plain).collect(),
            Self::Aligned(starts) => {
                let ends = starts.iter().skip(1).copied().chain([usize::MAX]);
                let cell =
                    |(&start, end)| plain(&row.chars().take(end).skip(start).collect::<String>());
                starts.iter().zip(ends).map(cell).collect()
            }
        }
    }
}

struct Table {
    columns: Columns,
    /// Whose lines each column has. Others describe them.
    speakers: Vec<Option<Speaker>>,
    /// The last row reached a description, which a copy may break into several lines.
    is_in_description: bool,
}

impl Table {
    fn below(header: &str) -> Option<Self> {
        let columns = Columns::of(header);
        let speaker = |cell: &String| match heading(cell) {
            Some(Heading::Side(speaker)) => Some(speaker),
            _ => None,
        };
        let speakers: Vec<_> = columns.cells(header).iter().map(speaker).collect();
        let has_both =
            [Speaker::Judge, Speaker::Solution].iter().all(|&side| speakers.contains(&Some(side)));
        has_both.then_some(Self { columns, speakers, is_in_description: false })
    }

    fn row(&mut self, number: u64, text: &str) -> Vec<SampleLine> {
        let mut cells = self.columns.cells(text);
        if cells.len() < self.speakers.len() && cells[0].starts_with(['?', '!']) {
            // The copy has lost the row's empty first cell.
            cells.insert(0, String::new());
        }
        let is_rule = text.contains("---") && text.chars().all(|c| "-|:+ \t".contains(c));
        if is_rule || cells.len() == 1 && self.is_in_description {
            return Vec::new();
        }
        self.is_in_description = self.speakers.get(cells.len() - 1) == Some(&None);
        let said = self
            .speakers
            .iter()
            .zip(&cells)
            .filter(|(speaker, cell)| speaker.is_some() && !cell.is_empty());
        said.map(|(&speaker, cell)| line(number, speaker, cell)).collect()
    }
}

/// A table with a column for each side. Rows with both are two blocks side by side.
fn tables(lines: &[Numbered<'_>]) -> Vec<Sample> {
    let (mut samples, mut table) = (Vec::<Sample>::new(), None);
    for &(number, text) in lines {
        if let Some(new) = Table::below(text) {
            table = Some(new);
            samples.push(Sample { lines: Vec::new(), is_ordered: true });
        } else if matches!(block_heading(text), Some(Heading::Note | Heading::Title)) {
            table = None;
        } else if let Some((table, sample)) = table.as_mut().zip(samples.last_mut()) {
            let row = table.row(number, text);
            sample.is_ordered &= row.len() < 2;
            sample.lines.extend(row);
        }
    }
    samples
}

/// One box below `Read  Sample Interaction 1  Write`. Only an indent or a mark tells who speaks.
fn kattis(lines: &[Numbered<'_>]) -> Vec<Sample> {
    let is_title = |text: &str| {
        let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
        words.first().is_some_and(|first| first == "read")
            && words.contains(&"interaction".to_owned())
    };
    let boxes = lines.split(|(_, text)| is_title(text)).skip(1);
    let sample = |lines: &[Numbered<'_>]| {
        let lines = &lines[..lines.iter().take_while(|(_, text)| !is_prose(text)).count()];
        // A copy from a PDF indents the judge's lines a little too.
        let indent = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
        let least = lines.iter().map(|(_, text)| indent(text)).min().unwrap_or(0);
        let is_indented = |text: &str| indent(text) > least;
        let indented = lines.iter().filter(|(_, text)| is_indented(text)).count();
        let has_layout = 0 < indented && indented < lines.len();
        let said = |&(number, text): &Numbered<'_>| match line(number, None, text) {
            _ if has_layout && !is_indented(text) => line(number, Some(Speaker::Judge), text),
            own if has_layout || own.is_marked() => line(number, Some(Speaker::Solution), text),
            unknown => unknown,
        };
        Sample { lines: lines.iter().map(said).collect(), is_ordered: true }
    };
    boxes.map(sample).collect()
}

/// One block, in which `>>>` marks the solution's lines.
fn dmoj(lines: &[Numbered<'_>]) -> Vec<Sample> {
    let (mut samples, mut is_in_sample) = (vec![Vec::new()], true);
    for &(number, text) in lines {
        match (block_heading(text), text.trim_start().strip_prefix(">>>"), samples.last_mut()) {
            (_, Some(said), Some(sample))
                if is_in_sample && !said.contains("denotes your output") =>
            {
                sample.push(line(number, Some(Speaker::Solution), said));
            }
            (Some(heading), None, _) => {
                is_in_sample = heading != Heading::Note;
                samples.push(Vec::new());
            }
            (None, None, Some(sample))
                if is_in_sample && !is_prose(text) && !text.contains("denotes your output") =>
            {
                sample.push(line(number, Some(Speaker::Judge), text))
            }
            _ => {}
        }
    }
    samples.retain(|lines| lines.iter().any(|line| line.speaker == Some(Speaker::Solution)));
    samples.into_iter().map(|lines| Sample { lines, is_ordered: true }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample's lines with their marks, and `~` for an unknown speaker or order.
    fn outline(text: &str) -> String {
        let said =
            |line: &SampleLine| format!("{}{}", line.speaker.map_or("~", Speaker::mark), line.text);
        let sample = |sample: &Sample| {
            let lines: Vec<String> = sample.lines.iter().map(said).collect();
            lines.join(if sample.is_ordered { "," } else { "~" })
        };
        parse(text).iter().map(sample).collect::<Vec<_>>().join(" / ")
    }

    #[test]
    fn each_site_has_its_form() {
        let (in_blocks, in_turns) = ("<10~<7~>? 1~>! 7", "<10,>? 1,<7,>! 7");
        let table = [
            ("Input\n10\n\n7\n\nOutput\n\n? 1\n\n! 7\n", in_blocks),
            ("Example\ninputCopy\n10\n7\noutputCopy\n?\u{a0}1\n! 7\nNote\nIt is 7.\n", in_blocks),
            ("Examples\r\nInput\r\nCopy\r\n10\r\n7\r\nOutput\r\nCopy\r\n? 1\r\n! 7", in_blocks),
            (
                "输入输出样例\n输入 #1复制\n10\n7\n输出 #1复制\n? 1\n! 7\n说明/提示\nprose",
                in_blocks,
            ),
            (
                "### Sample Input 1\n```\n10\n7\n```\n### Sample Output 1\n```\n? 1\n! 7\n```",
                in_blocks,
            ),
            ("Входные данныеСкопировать\n10\n7\nВыходные данные\n? 1\n! 7", in_blocks),
            ("Input\n1\nOutput\n! 1\nInput\n<\nOutput\nread 2", "<1~>! 1 / <<~>read 2"),
            (
                "standard input   standard output\n10               ? 1\n7                ! 7",
                "<10~>? 1~<7~>! 7",
            ),
            ("Input\tOutput\n10\n\t? 1\n7\t\n\t! 7\n", in_turns),
            (
                "Input\tOutput\tDescription\n10\t\t\nN\n is given.\n\t? 1\tAsk.\n7\t\tSo.\n\t! 7\t",
                in_turns,
            ),
            ("入力\t出力\t説明\n10\t\t\n\t? 1\t\n7\t\t\n\t! 7\t", in_turns),
            (
                "| Input | Output |\n|---|---|\n| `10` | |\n| | `? 1` |\n| 7 | |\n| | ! 7 |",
                in_turns,
            ),
            ("Input   Output\n10\n        ? 1\n7\n        ! 7", in_turns),
            ("Read\tSample Interaction 1\tWrite\n10\n? 1\n7\n! 7", "~10,>? 1,~7,>! 7"),
            ("Read  Sample Interaction 1  Write\n10\n      ? 1\n7\n      ! 7", in_turns),
            (
                "Sample Interaction\n>>> denotes your output.\n10\n>>> ? 1\n7\n>>> ! 7\nExplanation\nSo.",
                in_turns,
            ),
            ("Input\tOutput\tNote\n10\t\tN.\n? 1\tAsk.\n7\t\tSo.\n! 7\tDone.", in_turns),
            (
                "Input\nAn integer.\nOutput\nAsk.\nExample\nInput\n10\n7\nOutput\n? 1\n! 7",
                in_blocks,
            ),
            (
                "Read  Sample Interaction 1  Write\n  10\n       ? 1\n  7\n       ! 7\n\nProblem A \u{a9} Someone   2",
                in_turns,
            ),
            (
                "## Sample Interaction\n`>>>` denotes your output.\nThe hidden number is 7 in this case.\n```\n10\n>>> ? 1\n7\n>>> ! 7\n```\n## Explanation for the Sample\nSo.",
                in_turns,
            ),
            (
                "| Your Program | Judge's Program |\n| | 10 |\n| ? 1 | |\n| | 7 |\n| ! 7 | |",
                in_turns,
            ),
            ("Input\n10\n7\nOutput\n? 1\n! 7\nTime limit: 2 seconds", in_blocks),
            ("Input\n10\n7\nOutput\n? 1\n! 7\nThe reply to the query is 7.\nSo", in_blocks),
            ("10\n> ? 1\n< 7", ""),
            ("Input\n10\n7\n", ""),
        ];
        for (text, expected) in table {
            assert_eq!(outline(text), expected, "{text}");
        }
    }
}
