//! Reads OpenCV's XML.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::node::{MAX_DEPTH, MAX_NODES, Node, damaged};
use crate::error::Result;

struct Open<'a> {
    is_binary: bool,
    /// Where the element's content starts in the text.
    start: usize,
    children: Vec<(&'a str, Node<'a>)>,
}

/// The content of the root element, `opencv_storage`.
pub fn parse(text: &str) -> Result<Node<'_>> {
    let mut reader = Reader::from_str(text);
    let mut open: Vec<Open> = Vec::new();
    let mut nodes = 0;
    loop {
        let before = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(damaged)?;
        let after = reader.buffer_position() as usize;
        match event {
            Event::Start(tag) => {
                nodes += 1;
                if open.len() > MAX_DEPTH || nodes > MAX_NODES {
                    return Err(damaged("it has too many elements"));
                }
                let is_binary = tag.attributes_raw().contains("\"binary\"");
                open.push(Open { is_binary, start: after, children: Vec::new() });
            }
            Event::End(_) => {
                let element = open.pop().ok_or_else(|| damaged("a tag closes nothing"))?;
                let slice = |from, to| text.get(from..to).unwrap_or_default().trim_ascii();
                let (content, name) = (slice(element.start, before), slice(before + 2, after - 1));
                let node = match element {
                    Open { children, .. } if !children.is_empty() => Node::Parent(children),
                    Open { is_binary: true, .. } => Node::Base64(content),
                    _ => Node::Text(unquote(content)?),
                };
                match open.last_mut() {
                    Some(parent) => parent.children.push((name, node)),
                    None => return Ok(node),
                }
            }
            Event::Eof => return Err(damaged("it ends too soon")),
            _ => {}
        }
    }
}

/// OpenCV quotes every string that needs an escape.
fn unquote(content: &str) -> Result<Cow<'_, str>> {
    match content.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => unescape(quoted).map_err(damaged),
        None => Ok(content.into()),
    }
}
