//! `colloq completions`, which prints the script that completes colloq's arguments in a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;
use crate::error::Result;
use crate::report::console::print_raw;

/// Prints the script for a shell. A JUDGE may be a problem's id or a path, and `clap_complete` can
/// only offer one of the two. So each script is amended to offer both.
pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "colloq", &mut script);
    let script = String::from_utf8_lossy(&script);
    let ids = crate::problems::ids().collect::<Vec<_>>().join(" ");
    print_raw(match shell {
        Shell::Bash => format!(
            r#"{script}
_colloq_with_paths() {{
    _colloq "$@"
    if [[ $COMP_CWORD -ge 2 && $2 != -* && $3 != --* && ${{COMP_WORDS[1]}} =~ ^(run|stress|audit|play|gen|export|replay|verify|new)$ ]]; then
        local ids=""
        [[ $COMP_CWORD -eq 2 && ${{COMP_WORDS[1]}} =~ ^(run|stress|audit|play|gen|export)$ ]] && ids="{ids}"
        local IFS=$'\n'
        COMPREPLY=($(IFS=' '; compgen -W "$ids" -- "$2"; compgen -f -- "$2"))
        compopt -o filenames 2>/dev/null
    fi
    return 0
}}
complete -F _colloq_with_paths -o bashdefault -o default colloq
"#
        ),
        Shell::Zsh => {
            let with_ids = |line: &str| {
                if line.starts_with("':judge ") || line.starts_with("'::other ") {
                    line.replace(":_files'", &format!(":{{_files; compadd {ids}}}'")) + "\n"
                } else if line.contains(" -- ") {
                    // With two colons, zsh would complete no flag after a list of arguments.
                    line.replacen("'*::", "'*:", 1) + "\n"
                } else {
                    format!("{line}\n")
                }
            };
            script.lines().map(with_ids).collect()
        }
        Shell::Fish => format!(
            "{script}complete -c colloq -n '__fish_seen_subcommand_from run stress audit play solve interact gen export show' -a '{ids}'\n"
        ),
        _ => script.into_owned(),
    })
}
