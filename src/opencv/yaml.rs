//! Reads what OpenCV calls YAML. A YAML library will not do: OpenCV writes the directive
//! `%YAML:1.0` and the escape `\'`, which the standard forbids.

use std::borrow::Cow;

use super::node::{MAX_DEPTH, MAX_NODES, Node, damaged};
use crate::error::{Error, Result};

pub fn parse(text: &str) -> Result<Node<'_>> {
    Parser { text, rest: text, nodes: 0 }.block(0, 0)
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    nodes: usize,
}

impl<'a> Parser<'a> {
    /// The map or list whose entries are indented by at least `least`.
    fn block(&mut self, least: usize, depth: usize) -> Result<Node<'a>> {
        let mut children = Vec::new();
        while let Some(indent) = self.next_indent().filter(|&indent| indent >= least) {
            self.nodes += 1;
            if depth > MAX_DEPTH || self.nodes > MAX_NODES {
                return Err(self.error("too many entries"));
            }
            let line = &self.rest[indent..];
            let key_end = line.find([':', '\n']).filter(|&end| line[end..].starts_with(':'));
            let key;
            (key, self.rest) = match (line.strip_prefix('-'), key_end) {
                (Some(rest), _) => ("", rest),
                (None, Some(end)) => (&line[..end], &line[end + 1..]),
                (None, None) => return Err(self.error("a line without a key")),
            };
            children.push((key, self.value(indent + 1, depth + 1)?));
        }
        Ok(Node::Parent(children))
    }

    /// What follows a key or a dash. Any further lines of it are indented by at least `least`.
    fn value(&mut self, least: usize, depth: usize) -> Result<Node<'a>> {
        self.rest = self.rest.trim_start_matches(' ');
        if let Some(list) = self.rest.strip_prefix('[') {
            let (items, rest) =
                list.split_once(']').ok_or_else(|| self.error("a list with no end"))?;
            self.rest = rest;
            return Ok(Node::Text(items.trim_ascii().into()));
        }
        let line = self.take_line().trim_ascii();
        if line.starts_with("!!binary") {
            let start = self.rest;
            while self.next_indent().is_some_and(|indent| indent >= least) {
                self.take_line();
            }
            return Ok(Node::Base64(&start[..start.len() - self.rest.len()]));
        }
        if !line.is_empty() && !line.starts_with("!!") {
            return unquote(line).map(Node::Text).ok_or_else(|| self.error("a string with no end"));
        }
        // An empty list stands on a line of its own.
        match self.next_indent() {
            Some(indent) if indent >= least && self.rest[indent..].starts_with('[') => {
                self.value(least, depth)
            }
            _ => self.block(least, depth),
        }
    }

    /// Skips blank lines, comments, directives and document marks, and measures the next line.
    fn next_indent(&mut self) -> Option<usize> {
        while !self.rest.is_empty() {
            let content = self.rest.trim_start_matches(' ');
            let is_mark = ["---", "..."].iter().any(|mark| self.rest.starts_with(mark));
            if !is_mark && !content.is_empty() && !content.starts_with(['\n', '\r', '#', '%']) {
                return Some(self.rest.len() - content.len());
            }
            self.take_line();
        }
        None
    }

    fn take_line(&mut self) -> &'a str {
        let line;
        (line, self.rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        line
    }

    fn error(&self, found: &str) -> Error {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        damaged(format_args!("{found} near line {line}"))
    }
}

fn unquote(scalar: &str) -> Option<Cow<'_, str>> {
    let Some(quoted) = scalar.strip_prefix('"') else { return Some(scalar.into()) };
    let mut characters = quoted.chars();
    let mut text = String::new();
    loop {
        text.push(match characters.next()? {
            '"' => return Some(text.into()),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => {
                    let code =
                        characters.next()?.to_digit(16)? * 16 + characters.next()?.to_digit(16)?;
                    char::from_u32(code)?
                }
                literal => literal,
            },
            literal => literal,
        });
    }
}
