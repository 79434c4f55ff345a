//! The shop of slime defence.

use bevy_egui::egui::{self, Align2, Color32, Rect, Response, Sense, Ui, vec2};
use strum::VariantArray;

use super::theme::{CREAM, GOLD, MUTED, SLIME_GREEN, paint_bold, picture};
use crate::{
    app::{
        render::Art,
        session::{Device, Session},
    },
    games::{
        Game,
        slimes::{Item, SlimeDefence},
    },
    round::Action,
};

/// How many buttons it has, and the points between them.
pub(super) const BUTTONS: usize = Item::VARIANTS.len() + 3;
pub(super) const GAP: f32 = 4.0;
/// The height in points from which a button has its icon above its name, and not beside its price.
pub(super) const TALL: f32 = 76.0;
/// The width in points from which it has room for its name.
pub(super) const NAMED: f32 = 70.0;

/// One button of the shop.
struct Offer {
    art: (Art, [u8; 3]),
    name: String,
    /// The price, or the state of a switch.
    tag: (String, Color32),
    key: &'static str,
    tip: String,
    is_on: bool,
}

fn offer(game: &SlimeDefence, item: Item) -> Offer {
    let (rules, owned) = (&game.rules, game.owned(item));
    let (art, name, key, tip) = match item {
        Item::Worker => (
            (Art::Worker, [0xf2, 0xc1, 0x4e]),
            "Worker",
            "1",
            format!("Brings {} gold a trip. Slimes bite workers, so call them home in time.", rules.worker.load),
        ),
        Item::Swordsman => (
            (Art::Swordsman, [0x4a, 0x78, 0xd8]),
            "Swordsman",
            "2",
            "Hits every slime that he touches. Good against swarms, poor against thick hides.".into(),
        ),
        Item::TowerRate => (
            (Art::Tower, [255; 3]),
            "Tower rate",
            "3",
            format!(
                "Each tower shoots {:.2} times a second; this adds {:.2}.",
                game.tower_rate(),
                rules.towers.rate_step
            ),
        ),
        Item::TowerPower => (
            (Art::Pointer, [0xff, 0x8a, 0x4a]),
            "Tower power",
            "4",
            format!(
                "A shot does {:.0} damage, whatever the hide; this adds {:.0}.",
                game.tower_damage(),
                rules.towers.damage_step
            ),
        ),
    };
    let tag = game.price(item).map_or(("full".into(), MUTED), |price| {
        (format!("{price} gold"), if f64::from(price) <= game.gold { GOLD } else { MUTED })
    });
    Offer { art, name: name.into(), tag, key, tip: format!("{tip}\nYou have {owned}."), is_on: false }
}

fn button(ui: &mut Ui, offer: Offer, size: egui::Vec2, names_key: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let fill = if offer.is_on { ui.visuals().selection.bg_fill } else { ui.style().interact(&response).bg_fill };
    let (painter, font) = (ui.painter(), egui::FontId::proportional);
    painter.rect_filled(rect, 8, fill);
    let at = |right, down| rect.center() + vec2(right, down);
    let (icon, side, name, tag, letters) = match size {
        _ if size.x < NAMED => (at(0.0, -8.0), 20.0, None, at(0.0, 11.0), 10.0),
        _ if size.y < TALL => (at(-23.0, -8.0), 18.0, Some(at(0.0, 11.0)), at(10.0, -8.0), 11.0),
        _ => (at(0.0, -16.0), 32.0, Some(at(0.0, 11.0)), at(0.0, 27.0), (size.x / 6.2).min(13.0)),
    };
    let tint = if offer.tag.1 == MUTED { Color32::from_white_alpha(120) } else { Color32::WHITE };
    picture(ui, offer.art.0, offer.art.1, side).tint(tint).paint_at(ui, Rect::from_center_size(icon, vec2(side, side)));
    if let Some(name) = name {
        painter.text(name, Align2::CENTER_CENTER, offer.name, font(letters), CREAM);
    }
    let price = if size.y >= TALL { &offer.tag.0 } else { offer.tag.0.trim_end_matches(" gold") };
    paint_bold(painter, tag, Align2::CENTER_CENTER, price, letters + 1.0, offer.tag.1);
    if names_key && size.y >= TALL {
        painter.text(rect.min + vec2(6.0, 4.0), Align2::LEFT_TOP, offer.key, font(11.0), MUTED);
    }
    response.on_hover_text(offer.tip)
}

/// What a button does.
enum Deed {
    Act(Action),
    Home,
    Speed,
}

/// The buttons, each of `size` points, in rows of `columns`.
pub(super) fn show(ui: &mut Ui, session: &mut Session, columns: usize, size: egui::Vec2) {
    let Game::Slimes(game) = session.round().game() else { return };
    let switch = |art, name: &str, tag: &str, key, tip: &str, is_on| Offer {
        art,
        name: name.into(),
        tag: (tag.into(), CREAM),
        key,
        tip: tip.into(),
        is_on,
    };
    let home_tip = "Shelters the workers: the towers shoot faster, but no gold comes in.";
    let home =
        switch((Art::Castle, [255; 3]), "Home", if game.home { "inside" } else { "at work" }, "H", home_tip, game.home);
    let speed = switch(
        (Art::Pointer, [0xff, 0xf3, 0xd9]),
        "Speed",
        &format!("{}×", session.clock.speed),
        "F",
        "The round is the same at any speed.",
        session.clock.speed > 1.0,
    );
    let reward = game.gold_for_calling_wave();
    let next_wave = Offer {
        art: (Art::Slime, SLIME_GREEN),
        name: "Next wave".into(),
        tag: reward.map_or(("fight on".into(), MUTED), |gold| (format!("+{gold} gold"), GOLD)),
        key: "N",
        tip: "Once the field is clear, brings the next wave now, with the gold that waiting would have earned.".into(),
        is_on: false,
    };
    let mut offers: Vec<_> =
        Item::VARIANTS.iter().map(|&item| (offer(game, item), Deed::Act(Action::Buy(item)))).collect();
    offers.extend([(home, Deed::Home), (next_wave, Deed::Act(Action::NextWave)), (speed, Deed::Speed)]);
    let (mut offers, names_key) = (offers.into_iter(), session.device != Device::Touch);
    ui.spacing_mut().item_spacing = vec2(GAP, GAP);
    for _ in 0..BUTTONS.div_ceil(columns) {
        ui.horizontal(|ui| {
            for (offer, deed) in offers.by_ref().take(columns) {
                match button(ui, offer, size, names_key).clicked().then_some(deed) {
                    Some(Deed::Act(action)) => session.act(action),
                    Some(Deed::Home) => session.toggle_home(),
                    Some(Deed::Speed) => session.clock.toggle_fast(),
                    None => {}
                }
            }
        });
    }
}
