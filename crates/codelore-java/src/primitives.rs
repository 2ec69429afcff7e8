//! The types that are no classes, for which the stubs have stand-ins.

pub(super) const ARRAY: &str = "$array";

/// The numeric types go from narrow to wide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

use Primitive::*;

impl Primitive {
    pub(super) const ALL: [Primitive; 8] = [Boolean, Byte, Short, Char, Int, Long, Float, Double];

    pub(super) fn named(keyword: &str) -> Option<Primitive> {
        Some(match keyword {
            "boolean" => Boolean,
            "byte" => Byte,
            "short" => Short,
            "char" => Char,
            "int" => Int,
            "long" => Long,
            "float" => Float,
            "double" => Double,
            _ => return None,
        })
    }

    /// The one that a class such as `Integer` holds.
    pub(super) fn boxed_in(class: &str) -> Option<Primitive> {
        let boxes = ["Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"];
        boxes.iter().position(|&name| name == class).map(|position| Primitive::ALL[position])
    }

    pub(super) fn stub(self) -> &'static str {
        ["$boolean", "$byte", "$short", "$char", "$int", "$long", "$float", "$double"]
            [self as usize]
    }

    pub(super) fn of_number(text: &str) -> Primitive {
        let is_whole = if text.contains(['x', 'X']) {
            !text.contains(['p', 'P'])
        } else {
            !text.contains(['.', 'e', 'E', 'f', 'F', 'd', 'D'])
        };
        match is_whole {
            true if text.ends_with(['l', 'L']) => Long,
            true => Int,
            false if text.ends_with(['f', 'F']) => Float,
            false => Double,
        }
    }
}
