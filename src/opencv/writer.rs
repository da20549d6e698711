//! Writes the tree that OpenCV's `FileStorage` reads, in either syntax.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// The syntax of a model file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Format {
    /// For a file named `.yml` or `.yaml`.
    #[default]
    Yaml,
    /// For a file named `.xml`.
    Xml,
}

/// The key of a list's entries.
pub const ITEM: &str = "_";
const VALUES_A_LINE: usize = 16;

pub struct Writer {
    format: Format,
    depth: usize,
    text: String,
}

impl Writer {
    pub fn document(format: Format, content: impl FnOnce(&mut Self)) -> String {
        // Every version of OpenCV reads this directive; only the latest read the standard one.
        let (head, tail) = match format {
            Format::Yaml => ("%YAML:1.0\n---", "\n"),
            Format::Xml => ("<?xml version=\"1.0\"?>\n<opencv_storage>", "\n</opencv_storage>\n"),
        };
        let mut writer = Self { format, depth: 0, text: head.into() };
        content(&mut writer);
        writer.text + tail
    }

    pub fn group(&mut self, key: &str, content: impl FnOnce(&mut Self)) {
        self.entry(key, false, content);
    }

    pub fn list<T>(
        &mut self,
        key: &str,
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        self.group(key, |writer| {
            let start = writer.text.len();
            items.for_each(|item| write(writer, item));
            if writer.format == Format::Yaml && writer.text.len() == start {
                writer.text.push_str(" []");
            }
        });
    }

    pub fn scalar(&mut self, key: &str, value: impl Display) {
        let gap = if self.format == Format::Yaml { " " } else { "" };
        self.group(key, |writer| writer.text += &format!("{gap}{value}"));
    }

    /// Control characters become spaces, since OpenCV misreads some of its own escapes for them.
    pub fn string(&mut self, key: &str, value: &str) {
        let value = value.replace(char::is_control, " ");
        let escaped = match self.format {
            Format::Yaml => value.replace('\\', r"\\").replace('"', r#"\""#),
            Format::Xml => quick_xml::escape::escape(value).into_owned(),
        };
        self.scalar(key, format_args!("\"{escaped}\""));
    }

    /// `kind` is how OpenCV will hold the values: `f` for `float` or `d` for `double`.
    pub fn floats(
        &mut self,
        key: &str,
        shape: (usize, usize),
        kind: char,
        values: impl IntoIterator<Item = f32>,
    ) {
        let mut digits = zmij::Buffer::new();
        self.matrix(key, shape, kind, values, |text, value| {
            text.push_str(if value == 0.0 { "0." } else { digits.format(value) });
        });
    }

    pub fn integers(&mut self, key: &str, values: &[i32]) {
        self.matrix(key, (values.len(), 1), 'i', values, |text, value| *text += &value.to_string());
    }

    fn matrix<T>(
        &mut self,
        key: &str,
        (rows, columns): (usize, usize),
        kind: char,
        values: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut String, T),
    ) {
        let is_yaml = self.format == Format::Yaml;
        self.entry(key, true, |writer| {
            writer.scalar("rows", rows);
            writer.scalar("cols", columns);
            writer.scalar("dt", kind);
            writer.group("data", |writer| {
                writer.text.push_str(if is_yaml { " [" } else { "" });
                for (index, value) in values.into_iter().enumerate() {
                    if is_yaml && index > 0 {
                        writer.text.push(',');
                    }
                    if index % VALUES_A_LINE == 0 {
                        writer.new_line();
                    }
                    writer.text.push(' ');
                    print(&mut writer.text, value);
                }
                writer.text.push_str(if is_yaml { " ]" } else { "" });
            });
        });
    }

    fn entry(&mut self, key: &str, is_matrix: bool, content: impl FnOnce(&mut Self)) {
        self.new_line();
        self.text += &match (self.format, key) {
            (Format::Xml, _) if is_matrix => format!("<{key} type_id=\"opencv-matrix\">"),
            (Format::Xml, _) => format!("<{key}>"),
            (Format::Yaml, ITEM) => "-".into(),
            (Format::Yaml, _) => format!("{key}:"),
        };
        if is_matrix && self.format == Format::Yaml {
            self.text.push_str(" !!opencv-matrix");
        }
        self.depth += 1;
        content(self);
        self.depth -= 1;
        if self.format == Format::Xml {
            self.text += &format!("</{key}>");
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        (0..self.depth).for_each(|_| self.text.push_str("   "));
    }
}
