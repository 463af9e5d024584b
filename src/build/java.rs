//! Java ties file names to class names, which contestants' files rarely respect.

use std::path::Path;

use crate::files;

/// The name of the public top-level type, which `javac` wants as the file's name.
pub fn public_class(source: &str) -> Option<String> {
    let outline = top_level(source);
    let mut words = outline
        .split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'))
        .filter(|word| !word.is_empty());
    words.find(|&word| word == "public")?;
    words.find(|word| matches!(*word, "class" | "interface" | "enum" | "record"))?;
    words.next().map(str::to_owned)
}

/// The source without comments, literals and whatever is inside braces.
fn top_level(source: &str) -> String {
    let (mut outline, mut depth, mut rest) = (String::new(), 0, source);
    while let Some(first) = rest.chars().next() {
        let pairs = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = pairs.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().starts_with(close)
                && let Some(skipped) = inside.next()
            {
                if skipped == '\\' && !open.starts_with('/') {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(close).unwrap_or_default();
            outline.push(' ');
            continue;
        }
        depth += i32::from(first == '{') - i32::from(first == '}');
        outline.push(if depth == 0 { first } else { ' ' });
        rest = &rest[first.len_utf8()..];
    }
    outline
}

/// The classes in `folder` with the best claim to be run, of those that have a `main` method:
/// `preferred`, else `Main`, else `Solution`, else all that are not nested.
pub fn main_classes(folder: &Path, preferred: &str) -> Vec<String> {
    let mut classes = files::list_deep(folder).unwrap_or_default();
    classes.retain(|path| {
        // In the constant pool, a name follows its tag and its length.
        let has_main =
            |bytes: Vec<u8>| bytes.windows(7).any(|window| window == b"\x01\x00\x04main");
        files::has_extension(path, "class") && std::fs::read(folder.join(path)).is_ok_and(has_main)
    });
    let names =
        classes.iter().map(|path| path.with_extension("").to_string_lossy().replace('/', "."));
    let rank = |name: &String| {
        let short = name.rsplit('.').next().unwrap_or_default();
        let is_other = name != preferred && short != preferred;
        (is_other, short != "Main", short != "Solution", name.contains('$'))
    };
    let best = names.clone().map(|name| rank(&name)).min();
    names.filter(|name| Some(rank(name)) == best).collect()
}

#[cfg(test)]
mod tests {
    use super::public_class;

    #[test]
    fn only_a_top_level_public_class_names_the_file() {
        let tricky = "// public class No\nclass A { char c = '}'; String s = \"\\\"}\"; public class Inner {} }\n";
        assert_eq!(public_class(tricky), None);
        assert_eq!(
            public_class(&format!("{tricky}public final class Main{{}}")).as_deref(),
            Some("Main")
        );
    }
}
