//! Reading a map together with its tilesets and templates.

use std::{collections::HashMap, path::Path};

use glam::{IVec2, Vec2, Vec4};

use super::{
    Content, FLIPS, Layer, Object, Sheet, TileId, TiledMap, Tileset, beside,
    cells::{Chunk, checked_size},
    colour, format,
};
use crate::map::Fetch;

/// The most cells in all the layers of one map.
const MOST_CELLS: i64 = 100_000_000;

/// A template's object, with its tile and that tile's number if it has one.
type Template = (format::Object, Option<(TileId, u32)>);

struct Loader<'a> {
    map: TiledMap,
    path: &'a Path,
    read: Fetch<'a>,
    /// By path; `None` for one that is not there.
    templates: HashMap<String, Option<Template>>,
    cells: i64,
}

impl TiledMap {
    /// Reads the map at `path`, whose `text` has been fetched. An infinite map starts at `origin`, or else at its first tile.
    pub fn load(text: &str, path: &Path, origin: Option<IVec2>, read: Fetch<'_>) -> Result<Self, String> {
        let file: format::Map = format::parse(text)?;
        if file.orientation != "orthogonal" {
            return Err(format!("it is {}, and only orthogonal maps have square tiles", file.orientation));
        }
        let grid = Vec2::new(file.tilewidth, file.tileheight);
        if grid.min_element() < 1.0 || !grid.is_finite() {
            return Err("its tiles must be at least one pixel wide and high".into());
        }
        let map = Self {
            grid,
            size: checked_size(file.width, file.height)?,
            origin: IVec2::ZERO,
            is_infinite: file.infinite,
            background: colour(&file.backgroundcolor),
            tilesets: Vec::new(),
            layers: Vec::new(),
            reach: Vec2::ZERO,
            missing: Vec::new(),
        };
        let mut loader = Loader { map, path, read, templates: HashMap::new(), cells: 0 };
        let mut tilesets = file.tilesets;
        tilesets.sort_by_key(|tileset| tileset.firstgid);
        for tileset in tilesets {
            let first_number = tileset.firstgid;
            loader.tileset(tileset, path, first_number)?;
        }
        let top = Layer {
            name: String::new(),
            names: Vec::new(),
            is_visible: true,
            tint: Vec4::ONE,
            offset: Vec2::ZERO,
            content: Content::Group,
        };
        file.layers.into_iter().try_for_each(|layer| loader.layer(layer, &top))?;
        let mut map = loader.map;
        map.reach = map.tilesets.iter().map(Tileset::reach).fold(0.0, f32::max) / grid;
        map.find_bounds(origin)?;
        Ok(map)
    }

    fn find_bounds(&mut self, origin: Option<IVec2>) -> Result<(), String> {
        let mut bounds = (IVec2::ZERO, self.size - 1);
        if self.is_infinite {
            let cells = self.layers.iter().flat_map(|layer| {
                let moved = (layer.offset / self.grid).round().as_ivec2();
                layer.cells(IVec2::MIN, IVec2::MAX).map(move |(cell, _)| (cell, cell.max(cell.saturating_add(moved))))
            });
            bounds = cells.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or(bounds);
        }
        self.origin = origin.unwrap_or(bounds.0);
        let size = bounds.1.as_i64vec2() - self.origin.as_i64vec2() + 1;
        self.size = checked_size(size.x, size.y).map_err(|problem| format!("from {} on, {problem}", self.origin))?;
        Ok(())
    }
}

impl Loader<'_> {
    /// The file at `path`, or `None` if it is not there.
    fn fetch<T: serde::de::DeserializeOwned>(&mut self, path: &str) -> Result<Option<T>, String> {
        match (self.read)(Path::new(path)) {
            Ok(text) => format::parse(&text).map(Some).map_err(|problem| format!("in {path}: {problem}")),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                self.map.missing.push(path.to_owned());
                Ok(None)
            }
            Err(error) => Err(format!("cannot read {path}: {error}")),
        }
    }

    /// Adds a tileset that is written or named in the file `within`.
    fn tileset(&mut self, file: format::Tileset, within: &Path, first_number: u32) -> Result<(), String> {
        let path = file.source.as_ref().map(|source| beside(within, source));
        let tileset = match path.as_deref() {
            None => Tileset::new(file, within),
            Some(path) => match self.fetch(path)? {
                Some(file) => Tileset::new(file, Path::new(path)),
                None => Tileset::missing(Path::new(path)),
            },
        };
        self.map.tilesets.push(tileset);
        self.map
            .tilesets
            .last_mut()
            .into_iter()
            .for_each(|new| (new.path, new.first_number) = (path.clone(), first_number));
        Ok(())
    }

    fn layer(&mut self, mut file: format::Layer, group: &Layer) -> Result<(), String> {
        let members = std::mem::take(&mut file.layers);
        let own_names = [&file.name, &file.class].into_iter().filter(|name| !name.is_empty());
        let opacity = Vec4::ONE.with_w(file.opacity.unwrap_or(1.0).clamp(0.0, 1.0));
        let mut layer = Layer {
            name: file.name.clone(),
            names: own_names.chain(&group.names).cloned().collect(),
            is_visible: group.is_visible && file.visible.unwrap_or(true),
            tint: group.tint * opacity * colour(&file.tintcolor).unwrap_or(Vec4::ONE),
            offset: group.offset + Vec2::new(file.offsetx, file.offsety),
            content: Content::Group,
        };
        let line = file.line.map_or(String::new(), |line| format!("line {line}, "));
        layer.content = self.content(file).map_err(|problem| format!("{line}layer `{}`: {problem}", layer.name))?;
        members.into_iter().try_for_each(|member| self.layer(member, &layer))?;
        self.map.layers.push(layer);
        Ok(())
    }

    fn content(&mut self, file: format::Layer) -> Result<Content, String> {
        Ok(match file.r#type.as_str() {
            "tilelayer" => Content::Tiles(self.chunks(file)?),
            "objectgroup" => {
                let objects = file.objects.into_iter().map(|object| self.object(object));
                let objects = objects.collect::<Result<Vec<_>, _>>()?;
                let mut drawn: Vec<_> = (0..objects.len()).filter(|&index| objects[index].tile.is_some()).collect();
                if file.draworder != "index" {
                    drawn.sort_by(|&a, &b| objects[a].frame.translation.y.total_cmp(&objects[b].frame.translation.y));
                }
                Content::Objects { objects, drawn }
            }
            "imagelayer" => {
                Sheet::named(&file.image, &file.transparentcolor, self.path).map_or(Content::Group, Content::Picture)
            }
            _ => Content::Group,
        })
    }

    fn chunks(&mut self, file: format::Layer) -> Result<Vec<Chunk>, String> {
        let whole = format::Chunk { x: 0, y: 0, width: file.width, height: file.height, data: file.data };
        let decode = |chunk: format::Chunk| {
            let size = checked_size(chunk.width, chunk.height)?;
            self.cells += chunk.width * chunk.height;
            if self.cells > MOST_CELLS {
                return Err(format!("it takes the map over its limit of {MOST_CELLS} cells in all layers"));
            }
            Chunk::decode(IVec2::new(chunk.x, chunk.y), size, chunk.data, &file.encoding, &file.compression)
        };
        let stored = if self.map.is_infinite { file.chunks } else { vec![whole] };
        let mut chunks = stored.into_iter().map(decode).collect::<Result<Vec<_>, _>>()?;
        chunks.sort_by_key(Chunk::rank);
        Ok(chunks)
    }

    fn object(&mut self, file: format::Object) -> Result<Object, String> {
        let tile = file.gid.and_then(|number| Some((self.map.tile_of(number)?, number)));
        let Some(path) = file.template.as_ref().map(|template| beside(self.path, template)) else {
            return Ok(Object::new(file, tile));
        };
        if !self.templates.contains_key(&path) {
            let template = self.template(&path)?;
            self.templates.insert(path.clone(), template);
        }
        Ok(match self.templates[&path].clone() {
            Some((template, its_tile)) => Object::new(file.over(template), tile.or(its_tile)),
            None => Object { missing_template: Some(path), ..Object::new(file, tile) },
        })
    }

    fn template(&mut self, path: &str) -> Result<Option<Template>, String> {
        let Some(format::Template { tileset, object }) = self.fetch(path)? else { return Ok(None) };
        let Some((tileset, number)) = tileset.zip(object.gid) else { return Ok(Some((object, None))) };
        let (id, source) = ((number & !FLIPS).saturating_sub(tileset.firstgid), tileset.source.as_ref());
        let source = source.map(|source| beside(Path::new(path), source));
        let known = self.map.tilesets.iter().position(|known| known.path.is_some() && known.path == source);
        let index = known.unwrap_or(self.map.tilesets.len());
        if known.is_none() {
            // No cell of the map has a number this high.
            self.tileset(tileset, Path::new(path), u32::MAX)?;
        }
        Ok(Some((object, Some((TileId { tileset: index, id }, number)))))
    }
}
