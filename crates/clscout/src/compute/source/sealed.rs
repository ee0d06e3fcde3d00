//! Tells whether a build is sealed: whether it depends on its text and options alone.
//!
//! Only the driver's own preprocessor knows which files it reads, so no cache can be trusted with
//! a program that may read any. Where there is doubt, a build counts as not sealed.

use std::borrow::Cow;

/// The directives that read a file. `include` also covers `include_next`.
const DIRECTIVES: [&str; 3] = ["include", "import", "embed"];

/// Names whose value depends on files or on the clock.
const NAMES: [&str; 5] = ["__has_include", "__has_embed", "__DATE__", "__TIME__", "__TIMESTAMP__"];

/// How the options that are known to read no file begin. `-I` only says where one would be found.
const HARMLESS: [&str; 8] = ["-D", "-U", "-I", "-O", "-W", "-cl-", "-nv-", "-fno-"];

/// Whether source text, whose lines end in line feeds, reads nothing else.
pub(super) fn text(source: &str) -> bool {
    let source = spliced(source);

    !["#", "%:", "??="].iter().any(|hash| source.split(hash).skip(1).any(reads_a_file))
        && !NAMES.iter().any(|name| source.contains(name))
}

fn reads_a_file(after_hash: &str) -> bool {
    let directive = after_hash.trim_start();
    // Any directive may hide behind a comment.
    directive.starts_with("/*") || DIRECTIVES.iter().any(|name| directive.starts_with(name))
}

/// Whether a compiler's options make it read nothing else.
pub(in crate::compute) fn options(options: &str) -> bool {
    let unquoted = options.replace(['"', '\'', '\\'], "");
    unquoted.split_whitespace().all(is_harmless) && text(&unquoted)
}

fn is_harmless(word: &str) -> bool {
    match word.chars().next() {
        // `@` names a file of options, and `-Wp,` hands any option to the preprocessor.
        Some('@') => false,
        Some('-') if word.starts_with("-W") && word.contains(',') => false,
        Some('-') => {
            matches!(word, "-w" | "-g") || HARMLESS.iter().any(|start| word.starts_with(start))
        }
        _ => true,
    }
}

/// Joins each line that ends in a backslash to the next, as a preprocessor does first.
fn spliced(source: &str) -> Cow<'_, str> {
    if !source.contains('\\') && !source.contains("??/") {
        return source.into();
    }
    let mut joined = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let end = line.trim_end();
        joined.push_str(end.strip_suffix('\\').or(end.strip_suffix("??/")).unwrap_or(line));
    }
    joined.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_include_is_seen() {
        for source in [
            "#include \"a.h\"",
            "x;\n \t#\t include<a.h>",
            "#include HEADER",
            "#include_next <a.h>",
            "#import \"a.h\"",
            "#embed \"a.bin\"",
            "/* a */ # /* b\n */ include \"a.h\"",
            "#\\\ninc\\  \nlude \"a.h\"",
            "#inc??/\nlude \"a.h\"",
            "%:include \"a.h\"",
            "%\\\n:include \"a.h\"",
            "??=include \"a.h\"",
            "#if __has_include(\"a.h\")",
            "printf(__TIME__);",
        ] {
            assert!(!text(source), "{source}");
        }
    }

    #[test]
    fn the_word_alone_is_no_include() {
        assert!(text("// We include the edge.\n#define included 1\n#pragma unroll\nint import;"));
    }

    #[test]
    fn only_known_options_are_harmless() {
        assert!(options(""));
        assert!(options("-D N=4 -DM=-1 -I /usr/include -cl-std=CL2.0 -Werror -w -g -O2"));
        for option in [
            "-include a.h",
            "--include=a.h",
            "\"-include\" a.h",
            "-imacros a.h",
            "-Xclang -load",
            "-Wp,-include,a.h",
            "@options.txt",
            "-DHAS=__has_include(<a.h>)",
        ] {
            assert!(!options(&format!("-w {option}")), "{option}");
        }
    }
}
