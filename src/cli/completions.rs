//! `colloq completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;
use crate::error::Result;
use crate::report::console::print_raw;

/// A JUDGE is a problem's id or a path, which the generator cannot say; so each shell's script
/// is told the half that it lacks.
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
    if [[ $COMP_CWORD -ge 2 && $2 != -* && $3 != --* && ${{COMP_WORDS[1]}} =~ ^(run|stress|play|gen|export|replay|verify|new)$ ]]; then
        local ids=""
        [[ $COMP_CWORD -eq 2 && ${{COMP_WORDS[1]}} =~ ^(run|stress|play|gen|export)$ ]] && ids="{ids}"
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
            let with_ids = |line: &str| match line.starts_with("':judge ")
                || line.starts_with("'::other ")
            {
                true => line.replace(":_files'", &format!(":{{_files; compadd {ids}}}'")) + "\n",
                // With two colons, no flag is completed after these words.
                false => line.replacen("'*::", "'*:", usize::from(line.contains(" -- "))) + "\n",
            };
            script.lines().map(with_ids).collect()
        }
        Shell::Fish => format!(
            "{script}complete -c colloq -n '__fish_seen_subcommand_from run stress play solve interact gen export show' -a '{ids}'\n"
        ),
        _ => script.into_owned(),
    })
}
