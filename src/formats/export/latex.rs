//! Writes a problem's statement in LaTeX, which every package format wants.

use super::finished::FinishedProblem;
use super::programs::JudgeCode;
use crate::formats::one_file;

/// The statement without its title and its sample.
pub fn statement(problem: &FinishedProblem) -> String {
    let mut text = match &problem.judge {
        JudgeCode::OneFile(source) => with_code_spans(&one_file::statement(source)),
        JudgeCode::BuiltIn { problem, .. } => from_markdown(problem.statement),
    };
    if let subtasks @ [_, ..] = problem.scoring.subtasks() {
        text += "\n\\begin{itemize}\n";
        for subtask in subtasks {
            text +=
                &format!("\\item Subtask {} is worth {} points.\n", subtask.number, subtask.points);
        }
        text += "\\end{itemize}\n";
    }
    text
}

/// A statement in the little Markdown that the built-in problems use: `##` headings, `-` lists and
/// code between backticks.
fn from_markdown(markdown: &str) -> String {
    let mut document = String::new();
    for block in markdown.split("\n\n").map(str::trim) {
        if let Some(heading) = block.strip_prefix("## ") {
            document += &format!("\\section*{{{}}}", with_code_spans(heading));
        } else if let Some(items) = block.strip_prefix("- ") {
            document += "\\begin{itemize}\n";
            for item in items.split("\n- ") {
                document += &format!("\\item {}\n", with_code_spans(item));
            }
            document += "\\end{itemize}";
        } else {
            document += &with_code_spans(block);
        }
        document += "\n\n";
    }
    document.trim_end().to_owned() + "\n"
}

/// Escapes a text, and sets what stands between backticks in a typewriter font. A text with an odd number
/// of backticks is only escaped.
fn with_code_spans(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return escape(text);
    }
    let mut latex = String::new();
    for (index, piece) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        if is_code {
            latex += &format!("\\texttt{{{}}}", escape(piece));
        } else {
            latex += &escape(piece);
        }
    }
    latex
}

/// Escapes the characters that are special in LaTeX.
pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '|' => "\\textbar{}".into(),
        '\\' => "\\textbackslash{}".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}
