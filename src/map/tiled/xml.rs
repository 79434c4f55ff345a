//! Tiled's XML, restated as its JSON, so that one reader serves both.

use roxmltree::Node;
use serde_json::{Map, Value, json};

const WHOLE_NUMBERS: [&str; 9] =
    ["firstgid", "gid", "id", "margin", "spacing", "tilecount", "tileheight", "tileid", "tilewidth"];
const NUMBERS: [&str; 8] = ["height", "offsetx", "offsety", "opacity", "rotation", "width", "x", "y"];
/// How deep elements may lie in one another.
const MOST_DEPTH: usize = 60;

pub(super) fn as_json(text: &str) -> Result<Value, String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| error.to_string())?;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    Converter { line_ends }.element(document.root_element(), 0).map(Value::Object)
}

struct Converter {
    line_ends: Vec<usize>,
}

fn number(text: &str) -> Option<Value> {
    let fraction = || text.trim().parse().ok().filter(|number: &f32| number.is_finite()).map(Value::from);
    text.trim().parse::<i64>().ok().map(Value::from).or_else(fraction)
}

fn push(into: &mut Map<String, Value>, list: &str, item: impl Into<Value>) {
    if let Value::Array(items) = into.entry(list).or_insert(json!([])) {
        items.push(item.into());
    }
}

impl Converter {
    fn line(&self, node: Node<'_, '_>) -> usize {
        self.line_ends.partition_point(|&end| end < node.range().start) + 1
    }

    fn attribute(&self, node: Node<'_, '_>, name: &str, text: &str) -> Result<Value, String> {
        let point =
            |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(json!({"x": number(x)?, "y": number(y)?})));
        let value = match name {
            _ if WHOLE_NUMBERS.contains(&name) => text.trim().parse::<u32>().ok().map(Value::from),
            _ if NUMBERS.contains(&name) => number(text),
            "visible" | "infinite" => Some((text != "0").into()),
            "terrain" | "wangid" => Some(text.split(',').map(|part| part.trim().parse().unwrap_or(-1i64)).collect()),
            "points" => text.split_whitespace().map(point).collect(),
            _ => Some(text.into()),
        };
        value.ok_or_else(|| format!("line {}: `{name}` cannot be \"{text:.40}\"", self.line(node)))
    }

    fn element(&self, node: Node<'_, '_>, depth: usize) -> Result<Map<String, Value>, String> {
        if depth > MOST_DEPTH {
            return Err(format!("line {}: groups lie over {MOST_DEPTH} deep", self.line(node)));
        }
        let mut fields = Map::new();
        for attribute in node.attributes() {
            fields.insert(attribute.name().into(), self.attribute(node, attribute.name(), attribute.value())?);
        }
        let parent = node.tag_name().name();
        if matches!(parent, "data" | "chunk") {
            fields.insert("data".into(), self.tile_numbers(node)?);
        }
        for child in node.children().filter(Node::is_element) {
            let tag = child.tag_name().name();
            if matches!((parent, tag), (_, "properties") | ("data" | "chunk", "tile")) {
                continue;
            }
            let mut inner = self.element(child, depth + 1)?;
            match (parent, tag) {
                ("template" | "tile", "tileset" | "object" | "objectgroup") | (_, "tileoffset") => {
                    fields.insert(tag.into(), inner.into());
                }
                (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
                    let class = inner.insert("type".into(), if tag == "layer" { "tilelayer" } else { tag }.into());
                    inner.extend(class.map(|class| ("class".into(), class)));
                    inner.insert("line".into(), self.line(child).into());
                    push(&mut fields, "layers", inner);
                }
                (_, "tileset" | "tile" | "object" | "chunk" | "terrain" | "wangset" | "wangtile") => {
                    push(&mut fields, &format!("{tag}s"), inner);
                }
                (_, "wangcolor") => push(&mut fields, "colors", inner),
                (_, "data" | "wangsets" | "terraintypes") => fields.extend(inner),
                (_, "point" | "ellipse" | "capsule") => drop(fields.insert(tag.into(), true.into())),
                (_, "polygon" | "polyline") => fields.extend(inner.remove("points").map(|points| (tag.into(), points))),
                (_, "image") => {
                    let names = ["image", "imagewidth", "imageheight", "transparentcolor"];
                    let renamed = names.into_iter().zip(["source", "width", "height", "trans"]);
                    fields.extend(renamed.filter_map(|(new, old)| Some((new.into(), inner.remove(old)?))));
                }
                _ => {}
            }
        }
        Ok(fields)
    }

    /// Encoded text, or in the oldest maps one element for each tile.
    fn tile_numbers(&self, node: Node<'_, '_>) -> Result<Value, String> {
        let mut tiles = node.children().filter(|child| child.has_tag_name("tile")).peekable();
        if tiles.peek().is_none() {
            return Ok(node.text().unwrap_or_default().into());
        }
        tiles.map(|tile| self.attribute(tile, "gid", tile.attribute("gid").unwrap_or("0"))).collect()
    }
}
