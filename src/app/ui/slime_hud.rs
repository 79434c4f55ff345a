//! The HUD and the shop of slime defence.

use bevy_egui::egui::{self, Align2, Color32, Rect, Response, Sense, Ui, vec2};
use strum::VariantArray;

use super::theme::{CREAM, EDGE, GOLD, MUTED, RED, figure, minutes, paint_bold, picture, plate, text};
use crate::{
    app::{render::Art, session::Session},
    games::{
        Game,
        slimes::{Item, SlimeDefence},
    },
    round::Action,
};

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

fn shop_button(ui: &mut Ui, offer: Offer, width: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 76.0), Sense::click());
    let fill = if offer.is_on { ui.visuals().selection.bg_fill } else { ui.style().interact(&response).bg_fill };
    ui.painter().rect_filled(rect, 8, fill);
    let icon = picture(ui, offer.art.0, offer.art.1, 32.0).tint(if offer.tag.1 == MUTED {
        Color32::from_white_alpha(120)
    } else {
        Color32::WHITE
    });
    icon.paint_at(ui, Rect::from_center_size(rect.center_top() + vec2(0.0, 22.0), vec2(32.0, 32.0)));
    let (painter, size) = (ui.painter(), (width / 6.2).min(13.0));
    painter.text(rect.min + vec2(6.0, 4.0), Align2::LEFT_TOP, offer.key, egui::FontId::proportional(11.0), MUTED);
    painter.text(
        rect.center_bottom() - vec2(0.0, 27.0),
        Align2::CENTER_CENTER,
        offer.name,
        egui::FontId::proportional(size),
        CREAM,
    );
    paint_bold(
        painter,
        rect.center_bottom() - vec2(0.0, 11.0),
        Align2::CENTER_CENTER,
        &offer.tag.0,
        size + 1.0,
        offer.tag.1,
    );
    response.on_hover_text(offer.tip)
}

pub(super) fn show(ui: &Ui, session: &mut Session) {
    let (Game::Slimes(game), stage) = (session.round().game(), session.stage) else { return };
    plate(ui, "siege", stage, Align2::LEFT_TOP, EDGE, |ui| {
        ui.horizontal(|ui| {
            figure(ui, "gold", format!("{}", game.gold as u64), GOLD, 64.0);
            figure(ui, "wave", game.wave.to_string(), CREAM, 44.0);
            figure(ui, "next in", minutes(game.next_wave_in), if game.next_wave_in < 8.0 { RED } else { CREAM }, 66.0);
            figure(ui, "slimes", game.slimes_left().to_string(), CREAM, 44.0);
        });
        let share = (game.castle_health / game.rules.meadow.castle_health).max(0.0);
        let label = text(format!("castle {:.0}", game.castle_health.max(0.0).ceil()), 12.0, CREAM);
        ui.add(
            egui::ProgressBar::new(share)
                .desired_width(244.0)
                .fill(RED.lerp_to_gamma(Color32::from_rgb(0x3d, 0x9a, 0x50), share))
                .text(label),
        );
    });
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
        art: (Art::Slime, [0x7e, 0xd9, 0x57]),
        name: "Next wave".into(),
        tag: reward.map_or(("fight on".into(), MUTED), |gold| (format!("+{gold} gold"), GOLD)),
        key: "N",
        tip: "Once the field is clear, brings the next wave now, with the gold that waiting would have earned.".into(),
        is_on: false,
    };
    let offers: Vec<_> = Item::VARIANTS.iter().map(|&item| (item, offer(game, item))).collect();
    let width = ((stage.width() - 80.0) / 7.0).clamp(36.0, 92.0);
    plate(ui, "shop", stage, Align2::CENTER_BOTTOM, EDGE, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for (item, offer) in offers {
                if shop_button(ui, offer, width).clicked() {
                    session.act(Action::Buy(item));
                }
            }
            if shop_button(ui, home, width).clicked() {
                session.toggle_home();
            }
            if shop_button(ui, next_wave, width).clicked() {
                session.act(Action::NextWave);
            }
            if shop_button(ui, speed, width).clicked() {
                session.clock.toggle_fast();
            }
        });
    });
}
