//! Lays the o200k vocabulary out as tables that are searched in place, since loading it at run
//! time would take longer than all the rest of a pack.

#[path = "src/tokens/layout.rs"]
mod layout;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let (slots, records) = vocabulary()?;
    fs::write(folder.join("slots"), slots)?;
    fs::write(folder.join("records"), records)?;
    Ok(fs::write(folder.join("classes"), classes()?)?)
}

fn vocabulary() -> Result<(Vec<u8>, Vec<u8>), Box<dyn Error>> {
    const ORDINARY_TOKENS: u32 = 199_998;
    let encoding = tiktoken_rs::o200k_base()?;
    // No record starts at 0, which marks an empty slot.
    let (mut slots, mut records) = (vec![0; layout::SLOTS], vec![0]);
    for rank in 0..ORDINARY_TOKENS {
        let token = encoding.decode_bytes(&[rank])?;
        let (mut probes, tag) = layout::probes(&token);
        let free = probes.find(|&slot| slots[slot] == 0).ok_or("the table is full")?;
        slots[free] = u32::try_from(records.len())? << 8 | u32::from(tag);
        records.extend((rank << 8 | u32::try_from(token.len())?).to_le_bytes());
        records.extend(token);
    }
    Ok((slots.into_iter().flat_map(u32::to_le_bytes).collect(), records))
}

fn classes() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut classes = vec![0; char::MAX as usize + 1];
    for (bit, pattern) in [
        (layout::LETTER, r"\p{L}"),
        (layout::NUMBER, r"\p{N}"),
        (layout::SPACE, r"\s"),
        (layout::UPPER, r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"),
        (layout::LOWER, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"),
    ] {
        let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(pattern)?.into_kind()
        else {
            return Err(format!("{pattern} is no class").into());
        };
        let characters = class.iter().flat_map(|range| range.start()..=range.end());
        characters.for_each(|character| classes[character as usize] |= bit);
    }
    let starts =
        (0u32..).zip(&classes).filter(|&(at, &class)| at == 0 || classes[at as usize - 1] != class);
    Ok(starts.flat_map(|(at, &class)| (at << 8 | u32::from(class)).to_le_bytes()).collect())
}
