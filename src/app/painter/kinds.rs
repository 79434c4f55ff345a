//! Saying what is what in a Tiled map.

use bevy_egui::egui::{self, Sense, Ui, vec2};
use strum::VariantArray;

use super::fields::{heading, menu};
use crate::{
    app::{
        draw::stand_in,
        session::Session,
        ui::theme::{CREAM, MUTED, colour, text, texture},
    },
    level::draft::{Edit, Thing},
    map::{
        Tile, TileNames,
        tiled::{Meaning, TileId, TiledMap},
    },
};

const UNSAID: &str = "not said";
/// Points across a tile's picture, and across a name.
const SWATCH: f32 = 28.0;
const NAME_WIDTH: f32 = 118.0;

/// A name with the menu of what it stands for.
fn row(ui: &mut Ui, kinds: &TileNames, sort: &str, name: &str) -> Option<Edit> {
    let meanings = Tile::VARIANTS.iter().map(|&tile| Meaning::Tile(tile)).chain([Meaning::Scenery]);
    let choices: Vec<_> = meanings.map(|meaning| meaning.to_string()).chain([UNSAID.into()]).collect();
    let now = match sort {
        "layer" | "class" => kinds.get(name),
        "tile" => kinds.in_range(name),
        _ => kinds.stated(name),
    };
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(NAME_WIDTH, 18.0), egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(NAME_WIDTH);
            if !sort.is_empty() {
                ui.label(text(sort, 11.0, MUTED));
            }
            ui.add(egui::Label::new(text(name, 13.0, CREAM)).truncate());
        });
        menu(ui, (sort, name), &now.map_or(UNSAID.into(), |now| now.to_string()), &choices)
    });
    let choice = &choices[row.inner?];
    let path = Thing { table: "map.kinds", index: None }.path_to(name);
    Some(Edit::Set(path, (choice != UNSAID).then(|| format!("\"{choice}\""))))
}

fn swatch(ui: &mut Ui, session: &Session, tile: TileId) {
    let gallery = &session.pictures.gallery;
    let Some(picture) = gallery.tiles.get(&tile).map(|&sprite| gallery.atlas.picture(sprite)) else {
        let (rect, _) = ui.allocate_exact_size(vec2(SWATCH, SWATCH), Sense::hover());
        ui.painter().rect_filled(rect, 3, colour(stand_in(tile)));
        return;
    };
    let handle = texture(ui, egui::Id::new((gallery.edition, tile)), || {
        let small = picture.clone().within(2 * SWATCH as u32);
        let size = [small.size.x as usize, small.size.y as usize];
        (egui::ColorImage::from_rgba_premultiplied(size, small.pixels.as_flattened()), egui::TextureOptions::NEAREST)
    });
    ui.add(egui::Image::new((handle.id(), vec2(SWATCH, SWATCH))));
}

/// What each layer has at the place that was clicked, from the top down; then every layer and every other name.
pub(super) fn show(ui: &mut Ui, session: &mut Session, map: &TiledMap) -> Option<Edit> {
    let (level, mut edit, mut lit) = (session.level().clone(), None, None);
    let (kinds, layers) = (&level.chart.settings.kinds, || map.layers.iter().enumerate().rev());
    ui.checkbox(&mut session.painter.shows_kinds, "Tint the map by its kinds");
    if let Some(place) = session.painter.probe {
        heading(ui, &format!("At {}, from the top", place.round().as_ivec2()));
        for (index, layer) in layers() {
            let Some((tile, labels)) = map.labels_at(layer, place + 0.5) else { continue };
            let group = egui::Frame::group(ui.style()).inner_margin(4).show(ui, |ui| {
                tile.into_iter().for_each(|tile| swatch(ui, session, tile));
                for label in labels {
                    edit = ui.push_id(index, |ui| row(ui, kinds, label.sort, &label.name)).inner.or(edit.take());
                }
            });
            lit = tile.filter(|_| group.response.contains_pointer()).or(lit);
        }
    }
    session.painter.lit_tile = lit;
    heading(ui, "Layers");
    for (index, layer) in layers().filter(|(_, layer)| !layer.name.is_empty()) {
        edit = ui.push_id(("all", index), |ui| row(ui, kinds, "layer", &layer.name)).inner.or(edit);
    }
    let written = session.painter.root.get("map").and_then(|map| map.get("kinds"));
    let written =
        written.into_iter().flat_map(|kinds| kinds.entries(&mut Default::default())).map(|(name, _)| name.as_str());
    let mut others: Vec<_> =
        written.filter(|name| layers().all(|(_, layer)| !layer.name.eq_ignore_ascii_case(name))).collect();
    others.extend(map.collisions().filter(|name| kinds.stated(name).is_none()));
    if !others.is_empty() {
        heading(ui, "Other names");
    }
    others.into_iter().fold(edit, |edit, name| row(ui, kinds, "", name).or(edit))
}
