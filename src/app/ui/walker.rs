//! What the inspector says about a walker.

use bevy_egui::egui::Ui;

use super::theme::{CREAM, MUTED, text};
use crate::round::Round;

/// Nothing, unless `id` is a walker's.
pub(super) fn lines(ui: &mut Ui, round: &Round, id: u32) {
    let crowd = round.sim().crowd();
    let Some(index) = crowd.index_of(id) else { return };
    let (walker, reasons) = (&crowd.walkers()[index], crowd.reasons_of(index));
    let (places, metres, _) = crowd.way_of(index).fold((0, 0.0, walker.position), |(places, metres, last), place| {
        (places + 1, metres + last.distance(place), place)
    });
    let way = match places {
        0 => "nowhere in particular".to_owned(),
        1 => format!("{metres:.1} m, straight"),
        2 => format!("{metres:.1} m, round 1 corner"),
        _ => format!("{metres:.1} m, round {} corners", places - 1),
    };
    ui.label(text(format!("way  {way}"), 13.0, CREAM));
    ui.label(text(format!("behaviour  {}", reasons.behaviour.to_string().replace('_', " ")), 13.0, CREAM));
    let note = match crowd.group_of(walker) {
        _ if reasons.is_jaywalker => "A jaywalker: takes a gap anywhere.",
        group if group.strolls() => "Keeps to pavements and crosswalks.",
        _ if round.can_send(walker.group) => "Click the ground to send its crowd there.",
        _ => return,
    };
    ui.label(text(note, 12.0, MUTED));
}
