//! Word's elements and attributes by their local names, which both of its namespaces share.

use roxmltree::Node;

pub fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

pub fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|&it| is(it, name))
}

pub fn value<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    attribute(node, "val")
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(node.attributes().find(|it| it.name() == name)?.value())
}

/// The value of the element that `path` leads to.
pub fn value_at<'a>(node: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    value(at(node, path)?)
}

pub fn number_at(node: Node, path: &[&str]) -> Option<usize> {
    value_at(node, path)?.parse::<u16>().ok().map(usize::from)
}

/// What is said of a property such as bold, if anything.
pub fn switch_at(node: Node, path: &[&str]) -> Option<bool> {
    Some(!matches!(value(at(node, path)?), Some("0" | "false" | "off")))
}

pub fn at<'a, 'input>(node: Node<'a, 'input>, path: &[&str]) -> Option<Node<'a, 'input>> {
    path.iter().try_fold(node, |node, name| child(node, name))
}

/// The children of a part's root by one of their attributes.
pub fn by<'a, 'input>(root: Node<'a, 'input>, key: &str) -> Named<'a, 'input> {
    root.children().filter_map(|it| Some((attribute(it, key)?, it))).collect()
}

pub type Named<'a, 'input> = std::collections::HashMap<&'a str, Node<'a, 'input>>;
