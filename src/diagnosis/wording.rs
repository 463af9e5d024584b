//! Putting a tool's report into plain words.

use super::trace::{Kind, Trace};
use crate::text::{Pattern, pattern};

/// `code` is the line that the report names.
pub fn plain(trace: &Trace, code: Option<&str>) -> String {
    let text = &trace.text;
    match trace.kind {
        Kind::Recoverable => out_of_bounds(trace, code).unwrap_or_else(|| text.clone()),
        Kind::Address => address_fault(trace),
        Kind::Assertion => format!("the assertion `{text}` failed"),
        Kind::Thrown => {
            let what = trace.details.first().and_then(|line| line.trim().strip_prefix("what():"));
            format!(
                "uncaught {text}{}",
                what.map(|what| format!(": {}", what.trim())).unwrap_or_default()
            )
        }
        Kind::Container => {
            let rest = trace.details.iter().take_while(|line| !line.is_empty());
            let parts: Vec<&str> = [text].into_iter().chain(rest).map(|part| part.trim()).collect();
            parts.join(" ").trim_end_matches('.').to_owned()
        }
        Kind::Pascal => {
            let meaning = match &**text {
                "106" => " (the input is no number)",
                "200" => " (a division by zero)",
                "201" => " (an index or a value is out of range)",
                "202" => " (the stack overflowed)",
                "215" => " (an arithmetic overflow)",
                "216" => " (a bad memory access)",
                _ => "",
            };
            format!("runtime error {text}{meaning}")
        }
        Kind::Traceback | Kind::Other => text.clone(),
    }
}

fn out_of_bounds(trace: &Trace, code: Option<&str>) -> Option<String> {
    static REPORT: Pattern = pattern!(r"^index (-?\d+) out of bounds for type '(.+?) ?(\[[^']+)'");
    let (_, [index, element, sizes]) = REPORT.captures(&trace.text)?.extract();
    let column = trace.frames.first().and_then(|frame| frame.column);
    let name = code.zip(column).and_then(|(code, column)| array_at(code, column));
    let name = name.map(|name| format!(" {name}")).unwrap_or_default();
    Some(format!("index {index} is out of bounds for `{element}{name}{sizes}`"))
}

/// GCC's column is that of a bracket. Clang's is that of the name, which also stands there if a
/// later index is at fault, so it counts only for an array of one dimension.
fn array_at(code: &str, column: usize) -> Option<&str> {
    static LAST_NAME: Pattern = pattern!(r"(\w+)\s*$");
    static ONLY_INDEX: Pattern = pattern!(r"^(\w+)\s*\[[^\[\]]*\](?:[^\[]|$)");
    let (before, after) = code.split_at_checked(column.checked_sub(1)?)?;
    let last_name = |code| Some(LAST_NAME.captures(code)?.get(1)?.as_str());
    if after.starts_with('[') {
        return last_name(before);
    } else if !after.starts_with(']') {
        return Some(ONLY_INDEX.captures(after)?.get(1)?.as_str());
    }
    let mut depth = 1;
    let opening = before.rfind(|c| {
        depth += i32::from(c == ']') - i32::from(c == '[');
        depth == 0
    })?;
    last_name(&before[..opening])
}

fn address_fault(trace: &Trace) -> String {
    static GLOBAL: Pattern = pattern!(r"global variable '(.+?)'");
    let has = |words: &str| trace.details.iter().any(|line| line.contains(words));
    let access = if has("WRITE") { "a write" } else { "a read" };
    let global = trace.details.iter().find_map(|line| GLOBAL.captures(line));
    let words = match (&*trace.text, global) {
        ("global-buffer-overflow", Some(name)) => format!("{access} outside `{}`", &name[1]),
        ("global-buffer-overflow", None) => format!("{access} outside a global array"),
        ("heap-buffer-overflow", _) => format!("{access} outside an allocated block"),
        (kind, _) if kind.contains("stack-buffer") => format!("{access} outside a local array"),
        ("heap-use-after-free", _) => format!("{access} of memory that was freed or moved"),
        ("stack-overflow", _) => return "the stack overflowed".to_owned(),
        ("SEGV", _) if has("zero page") => return format!("{access} through a null pointer"),
        ("SEGV", _) => return format!("{access} at a bad address"),
        ("FPE", _) => return "a division by zero".to_owned(),
        ("ABRT", _) => return "the solution aborted".to_owned(),
        _ => "a memory error".to_owned(),
    };
    format!("{words} ({})", trace.text)
}
