//! JSON, with comments and last commas.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Node, Value};
use crate::{Parsed, Problem};

pub fn json(text: &str) -> Parsed<Node> {
    let mut bare = text.as_bytes().to_vec();
    // What the stripper cannot read, the parser refuses with a better message.
    _ = json_strip_comments::strip_slice(&mut bare);
    let line = Cell::new(1);
    let reader = LineCounter { bytes: bare.iter().zip(text.bytes()), line: &line };
    let mut parser = serde_json::Deserializer::from_reader(reader);
    match Builder(&line).deserialize(&mut parser) {
        Ok(value) => Parsed { value, problems: Vec::new() },
        Err(_) if text.trim().is_empty() => Parsed::default(),
        Err(error) => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            Parsed { value: Node::default(), problems: vec![Problem::new(line.get(), cause)] }
        }
    }
}

/// `serde_json` tells no positions, but it reads one byte at a time.
struct LineCounter<'a> {
    /// Each without and with comments.
    bytes: std::iter::Zip<std::slice::Iter<'a, u8>, std::str::Bytes<'a>>,
    line: &'a Cell<u32>,
}

impl io::Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(slot) = buffer.first_mut() else { return Ok(0) };
        let Some((&bare, written)) = self.bytes.next() else { return Ok(0) };
        self.line.set(self.line.get() + u32::from(written == b'\n'));
        *slot = bare;
        Ok(1)
    }
}

#[derive(Clone, Copy)]
struct Builder<'a>(&'a Cell<u32>);

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        Ok(Node { line: self.0.get(), value: parser.deserialize_any(self)? })
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Text(truth.to_string().into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Text(number.to_string().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Text(number.to_string().into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Text(number.to_string().into()))
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Text("".into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
        Ok(Value::List(items.collect::<Result<_, _>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = table.next_key()? {
            entries.push((key, table.next_value_seed(self)?));
        }
        Ok(Value::Table(entries.into()))
    }
}
