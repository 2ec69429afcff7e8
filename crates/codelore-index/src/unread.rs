//! Program code in languages that codelore does not parse.
//!
//! The table is our own. Those of Linguist and ripgrep give common extensions to several languages
//! (`.md`, `.rs`, `.h`) and leave it to the content, and ripgrep's does not tell code from data.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codelore_lang::{FileId, Language, paths};
use rustc_hash::FxHashMap;

use crate::FileMap;

/// The files of the map that are in one language that is not read.
#[derive(Clone, Debug, PartialEq)]
pub struct UnreadLanguage {
    /// As people write it.
    pub name: &'static str,
    pub files: Vec<FileId>,
}

const C: &str = "C";
const CPP: &str = "C++";
const OBJECTIVE_C: &str = "Objective-C";
/// The languages that share `.h`.
const C_FAMILY: [&str; 3] = [C, CPP, OBJECTIVE_C];

impl FileMap {
    /// Those with the most files first.
    pub fn unread_languages(&self) -> Vec<UnreadLanguage> {
        let mut files: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        for &(file, name) in self.unread() {
            files.entry(name).or_default().push(file);
        }
        let mut languages: Vec<UnreadLanguage> =
            files.into_iter().map(|(name, files)| UnreadLanguage { name, files }).collect();
        languages.sort_by_key(|language| Reverse(language.files.len()));
        languages
    }

    /// The language of a file, if it is program code that is not read.
    pub fn unread_language(&self, file: FileId) -> Option<&'static str> {
        let at = self.unread().binary_search_by_key(&file, |&(file, _)| file).ok()?;
        Some(self.unread()[at].1)
    }

    fn unread(&self) -> &[(FileId, &'static str)] {
        self.unread.get_or_init(|| {
            let others = self.files().filter(|(_, file)| file.source.is_none());
            let mut unread: Vec<(FileId, &str)> =
                others.filter_map(|(id, file)| Some((id, by_name(&file.path)?))).collect();
            self.settle_shared_extensions(&mut unread);
            unread
        })
    }

    /// A header goes with the code in the nearest folder that has any. Objective-C shares `.m` with
    /// MATLAB, which has no headers.
    fn settle_shared_extensions(&self, unread: &mut [(FileId, &'static str)]) {
        let has_extension = |file, wanted| paths::extension(self.path(file)) == Some(wanted);
        let has_headers = unread.iter().any(|&(file, _)| has_extension(file, "h"));
        let mut counts: FxHashMap<&str, [usize; 3]> = FxHashMap::default();
        for (file, name) in unread.iter_mut().filter(|(file, _)| !has_extension(*file, "h")) {
            if !has_headers && has_extension(*file, "m") {
                *name = "MATLAB";
            } else if let Some(member) = C_FAMILY.iter().position(|member| member == name) {
                for folder in paths::ancestors(paths::parent(self.path(*file))) {
                    counts.entry(folder).or_default()[member] += 1;
                }
            }
        }
        for (file, name) in unread.iter_mut().filter(|(file, _)| has_extension(*file, "h")) {
            let mut folders = paths::ancestors(paths::parent(self.path(*file)));
            let nearest = folders.find_map(|folder| counts.get(folder)).into_iter().flatten();
            let commonest = nearest.zip(C_FAMILY).min_by_key(|(count, _)| Reverse(**count));
            *name = commonest.map_or(C, |(_, name)| name);
        }
    }
}

/// Whether a path names program code, in any language.
pub(crate) fn is_code(path: &str) -> bool {
    Language::of(path).is_some() || by_name(path).is_some()
}

fn by_name(path: &str) -> Option<&'static str> {
    Some(match paths::extension(path)? {
        "adb" | "ads" => "Ada",
        "trigger" => "Apex",
        "asm" | "s" | "S" | "nasm" => "Assembly",
        "awk" => "AWK",
        "bat" | "cmd" => "Batch",
        "c" | "h" => C,
        "cs" | "csx" | "razor" | "cshtml" => "C#",
        "cc" | "cpp" | "cxx" | "c++" | "C" | "cppm" | "ixx" | "ino" => CPP,
        "hh" | "hpp" | "hxx" | "h++" | "inl" | "ipp" | "tpp" => CPP,
        "clj" | "cljs" | "cljc" => "Clojure",
        "cob" | "cbl" | "cpy" | "COB" | "CBL" | "CPY" => "COBOL",
        "coffee" => "CoffeeScript",
        "lisp" | "lsp" => "Common Lisp",
        "cr" => "Crystal",
        "cu" | "cuh" => "CUDA",
        "pyx" | "pxd" | "pxi" => "Cython",
        "d" => "D",
        "dart" => "Dart",
        "ex" | "exs" => "Elixir",
        "elm" => "Elm",
        "el" => "Emacs Lisp",
        "erl" | "hrl" => "Erlang",
        "fs" | "fsi" | "fsx" => "F#",
        "f" | "for" | "f77" | "f90" | "f95" | "f03" | "f08" | "F" | "F90" | "F95" => "Fortran",
        "gd" => "GDScript",
        "gleam" => "Gleam",
        "glsl" | "vert" | "frag" => "GLSL",
        "groovy" => "Groovy",
        "hack" => "Hack",
        "hs" | "lhs" | "hsc" => "Haskell",
        "hx" => "Haxe",
        "hlsl" => "HLSL",
        "jl" => "Julia",
        "ipynb" => "Jupyter Notebook",
        "kt" => "Kotlin",
        // Gradle's scripts are manifests, and no part of the program.
        "kts" if !path.ends_with(".gradle.kts") => "Kotlin",
        "lean" => "Lean",
        "lua" | "luau" => "Lua",
        "mojo" => "Mojo",
        "nim" => "Nim",
        "nix" => "Nix",
        "m" | "mm" => OBJECTIVE_C,
        "ml" | "mli" => "OCaml",
        "odin" => "Odin",
        "pas" | "dpr" => "Pascal",
        "pl" | "pm" => "Perl",
        "ps1" | "psm1" => "PowerShell",
        "purs" => "PureScript",
        "qml" => "QML",
        "r" | "R" => "R",
        "rkt" => "Racket",
        "raku" | "rakumod" => "Raku",
        "sas" => "SAS",
        "scala" | "sc" => "Scala",
        "scm" | "ss" => "Scheme",
        "sh" | "bash" | "zsh" | "ksh" | "fish" | "bats" => "Shell",
        "sol" => "Solidity",
        "sql" => "SQL",
        "swift" => "Swift",
        "tcl" => "Tcl",
        "tf" => "Terraform",
        "vala" => "Vala",
        "v" | "sv" | "svh" => "Verilog",
        "vhd" | "vhdl" => "VHDL",
        "vim" => "Vim script",
        "vb" | "bas" | "vbs" => "Visual Basic",
        "wgsl" => "WGSL",
        "zig" => "Zig",
        _ => return None,
    })
}
