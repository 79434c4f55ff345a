//! The part of a page that shows runs moving. The scripts beside this file bring it to life.

use std::{io::BufWriter, sync::Arc};

use base64::{engine::general_purpose::STANDARD, write::EncoderStringWriter};
use flate2::{Compression, write::GzEncoder};
use glam::{IVec2, Vec2};
use indexmap::{IndexMap, IndexSet};
use maud::{Markup, PreEscaped, html};
use serde::Serialize;
use strum::{IntoEnumIterator, VariantArray};

use super::{Drawn, css, ground, side_colour, swatch};
use crate::{
    drivers::State,
    games::Rules,
    lab::{Footage, Moment},
    level::Level,
};

/// Metres left round what happens on open ground, besides a share of its size.
const MARGIN: f32 = 2.0;
const MARGIN_SHARE: f32 = 0.05;
/// The most groups in the colour key.
const MOST_GROUPS: usize = 40;
const SCRIPTS: [&str; 4] =
    [include_str!("footage.js"), include_str!("view.js"), include_str!("plot.js"), include_str!("player.js")];

/// One run to show.
pub(super) struct Take<'a> {
    pub name: &'a str,
    pub level: &'a Level,
    pub footage: &'a Footage,
}

/// What the scripts read; `footage.js` has the same types.
#[derive(Serialize)]
struct Stage<'a> {
    /// The lowest and the highest corner of what there is to see, in metres.
    bounds: [[f32; 2]; 2],
    states: Vec<&'static str>,
    moment_colours: IndexMap<String, String>,
    takes: Vec<Shot<'a>>,
}

#[derive(Serialize)]
struct Shot<'a> {
    name: &'a str,
    colour: String,
    score_name: &'static str,
    #[serde(flatten)]
    footage: &'a Footage,
}

/// The corners of the map, or on open ground of all that happens.
fn corners(take: &Take<'_>) -> [Vec2; 2] {
    let tiles = &take.level.setup.town.ground.tiles;
    if !tiles.is_open_ground() {
        let map = tiles.block(IVec2::ZERO, tiles.size() - 1);
        return [map.centre - map.half, map.centre + map.half];
    }
    let places = take.footage.tracks.iter().flat_map(|track| &track.poses);
    let places = places.map(|pose| IVec2::new(pose[0], pose[1]).as_vec2() / 100.0).map(|place| [place; 2]);
    let things =
        ground::things(take.level).into_iter().map(|(_, it)| [it.centre - it.extent(), it.centre + it.extent()]);
    let [low, high] = places.chain(things).reduce(joined).unwrap_or_default();
    let margin = MARGIN + MARGIN_SHARE * (high - low);
    [low - margin, high + margin]
}

fn joined([low, high]: [Vec2; 2], [other_low, other_high]: [Vec2; 2]) -> [Vec2; 2] {
    [low.min(other_low), high.max(other_high)]
}

/// The footage as JSON, gzipped, in Base64.
fn packed(takes: &[Take<'_>], bounds: [Vec2; 2]) -> Drawn<String> {
    let shots = takes.iter().enumerate().map(|(index, &Take { name, level, footage })| {
        let score_name = if matches!(level.rules, Rules::Slimes(_)) { "wave" } else { "score" };
        Shot { name, colour: css(side_colour(index)), score_name, footage }
    });
    let stage = Stage {
        bounds: bounds.map(Into::into),
        states: State::iter().map(Into::into).collect(),
        moment_colours: Moment::VARIANTS.iter().map(|moment| (moment.to_string(), css(moment.colour()))).collect(),
        takes: shots.collect(),
    };
    let mut packer = BufWriter::new(GzEncoder::new(EncoderStringWriter::new(&STANDARD), Compression::default()));
    serde_json::to_writer(&mut packer, &stage)?;
    Ok(packer.into_inner().map_err(|error| error.into_error())?.finish()?.into_inner())
}

/// A map with a canvas over it. `ground` is the index of the take whose map it is.
fn picture(take: &Take<'_>, ground: usize, [low, high]: [Vec2; 2], caption: Markup) -> Markup {
    let size = high - low;
    html! {
        figure {
            figcaption { (caption) span.live {} }
            div.map.open[take.level.setup.town.ground.tiles.is_open_ground()]
                style=(format!("aspect-ratio: {}", (size.x / size.y).clamp(1.0, 3.0))) {
                svg viewBox=(format!("{} {} {} {}", low.x, -high.y, size.x, size.y)) {
                    use href=(format!("#ground-{ground}")) {}
                }
                canvas {}
            }
        }
    }
}

fn key(takes: &[Take<'_>]) -> Markup {
    let tracks = takes.iter().flat_map(|take| &take.footage.tracks);
    let groups: IndexSet<_> = tracks.map(|track| (&track.group, track.colour)).collect();
    let things: IndexSet<_> = takes.iter().flat_map(|take| ground::key(take.level)).collect();
    html! {
        p.key {
            span.groups { @for (name, colour) in groups.iter().take(MOST_GROUPS) { span { (swatch(*colour)) (name) } } }
            span { i.swatch.contact {} "contact" }
            @for name in &things { span { i.swatch.(name) {} (name) } }
        }
    }
}

fn controls(takes: &[Take<'_>]) -> Markup {
    html! {
        div.controls {
            @if takes.len() > 1 {
                span.choice {
                    label { input type="radio" name="layout" value="split" checked; "Side by side" }
                    label { input #ghosts type="radio" name="layout" value="ghosts"; "Ghosts" }
                }
            }
            @for (index, take) in takes.iter().enumerate().filter(|_| takes.len() > 2) {
                label { input.shown type="checkbox" checked[index < 2]; (swatch(side_colour(index))) (take.name) }
            }
            span.viewing {
                label { "Body" select #body {} }
                label { input #follow type="checkbox"; "Follow" }
                span {
                    button #zoom-out title="Zoom out" { "−" } " " button #zoom-in title="Zoom in" { "+" } " "
                    button #fit { "Fit" }
                }
            }
        }
    }
}

fn transport(takes: &[Take<'_>]) -> Markup {
    let kinds: std::collections::BTreeSet<_> =
        takes.iter().flat_map(|take| &take.footage.moments).map(|it| it.1).collect();
    html! {
        div.controls.transport {
            button #play { "Play" }
            select #speed aria-label="Speed" {
                @for speed in [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0] {
                    option value=(speed) selected[speed == 1.0] { (speed) "×" }
                }
            }
            div.scrubber { canvas #marks {} input #time type="range" min="0" step="any" value="0" aria-label="Time"; }
            output #clock {}
            @if !kinds.is_empty() {
                span {

                        button #earlier title="To the mark before" { "‹" } " " button #later title="To the next mark" { "›"
                    }
                }
                span.key { @for kind in kinds {
                    span { i.tick style=(format!("background: {}", css(kind.colour()))) {} (kind) }
                } }
            }
        }
    }
}

fn limits(takes: &[Take<'_>]) -> Markup {
    let cut = takes.iter().filter(|take| take.footage.is_cut_short).map(|take| take.footage.seconds).reduce(f64::min);
    html! {
        p.note {
            "Click a body to plot it. Drag to move the map, and pinch or hold Ctrl and scroll to zoom."
            @if takes.iter().any(|take| take.footage.is_sample()) {
                " There are too many bodies for a page, so an even sample is shown. The figures are of all."
            }
            @if let Some(seconds) = cut {
                (format!(" Only the first {seconds:.0} s fit in the page. The figures are of the whole run."))
            }
        }
    }
}

/// The moving maps, the plots of one body, and the maps of paths and contacts.
pub(super) fn sections(takes: &[Take<'_>]) -> Drawn<Markup> {
    let bounds = takes.iter().map(corners).reduce(joined).ok_or("there is nothing to show")?;
    let is_alike =
        |a: &Level, b: &Level| Arc::ptr_eq(&a.setup.town, &b.setup.town) && ground::things(a) == ground::things(b);
    let ground_of =
        |index: usize| takes.iter().position(|other| is_alike(other.level, takes[index].level)).unwrap_or(index);
    let name = |index: usize| html! { @if takes.len() > 1 { (swatch(side_colour(index))) } b { (takes[index].name) } };
    let title = |index: usize| html! { (name(index)) " seed " (takes[index].footage.seed) };
    let seeds =
        crate::lab::variant::listed(takes.iter().map(|take| take.footage.seed.to_string()).collect::<IndexSet<_>>());
    let key = key(takes);
    Ok(html! {
        svg.store { defs { @for index in (0..takes.len()).filter(|&index| ground_of(index) == index) {
            g id=(format!("ground-{index}")) { (ground::draw(takes[index].level)) }
        } } }
        section #player {
            @if takes.len() > 1 { h2 { "See them move" } }
            noscript { p { "The bodies are drawn by a script, which this browser does not run." } }
            (controls(takes))
            div #moving .maps { @for (index, take) in takes.iter().enumerate() {
                (picture(take, ground_of(index), bounds, title(index)))
            } }
            div #together .maps hidden {
                (picture(&takes[0], 0, bounds, html! {
                    @for index in 0..takes.len() { span.name { (name(index)) " " } } "seed " (seeds)
                }))
            }
            (transport(takes))
            (key)
            (limits(takes))
            div.plots { @for quantity in ["speed", "force"] {
                figure id=(format!("plot-{quantity}")) {
                    figcaption { b.subject {} " seed " (seeds) span.live {} }
                    svg.plot {}
                }
            } }
        }
        section {
            h2 { "Paths and contacts" }
            p.note { "A line for each body, and a dot for each contact, larger for a harder one." }
            div #whole .maps { @for (index, take) in takes.iter().enumerate() {
                (picture(take, ground_of(index), bounds, html! {
                    (title(index)) ", contacts: " (take.footage.contact_count)
                    @if take.footage.lacks_contacts() { ", of which the first are drawn" }
                }))
            } }
            (key)
        }
        script #stage type="application/gzip" { (packed(takes, bounds)?) }
        script type="module" { (PreEscaped(SCRIPTS.concat())) }
    })
}
