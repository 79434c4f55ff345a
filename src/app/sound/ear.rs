//! Which cues a step sets off. It only watches the round, so a stored one sounds like a live one.

use std::collections::BTreeMap;

use glam::Vec2;
use strum::VariantArray;

use super::cue::Cue;
use crate::{
    drivers::State,
    games::{
        Game, Highlight, Medal,
        slimes::{Item, Job},
    },
    round::Round,
    sim::{Event, Role, Sim},
};

/// Metres from the middle of the view within which things are heard.
pub(super) const EARSHOT: f32 = 90.0;
/// The closing speeds in m/s of the faintest crash that is heard, and of the loudest.
const FAINTEST_CRASH: f32 = 1.0;
const LOUDEST_CRASH: f32 = 16.0;
/// A driver first sounds its horn after so many seconds of being held up, plus up to as many again, and then so often.
const HORN_AFTER: f32 = 2.0;
const HORN_EVERY: f32 = 7.0;
/// The seconds on the clock that tick.
const LAST_SECONDS: u32 = 10;
/// How much higher each box of a load sounds than the one before: a whole tone.
const LOAD_RISE: f32 = 1.122;
/// How loud a small gain is, such as a worker's gold.
const SMALL_CHANGE: f32 = 0.45;

/// A cue, and how it is to sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heard {
    pub cue: Cue,
    /// In metres. One without a place is for the player's own ears.
    pub place: Option<Vec2>,
    /// From 0 to 1.
    pub strength: f32,
    /// What its pitches are multiplied by.
    pub tuning: f32,
}

impl Heard {
    fn of(cue: Cue) -> Self {
        Self { cue, place: None, strength: 1.0, tuning: 1.0 }
    }

    fn at(cue: Cue, place: Vec2) -> Self {
        Self { place: Some(place), ..Self::of(cue) }
    }
}

/// What is heard when it changes.
#[derive(Clone, Copy, Default)]
struct Tally {
    is_over: bool,
    is_on_foot: bool,
    medal: Option<Medal>,
    seconds_left: u32,
    delivered: u32,
    wave: u32,
    owned: u32,
    shots: usize,
}

impl Tally {
    fn of(round: &Round) -> Self {
        let tally = Self {
            is_over: round.game().is_over(),
            is_on_foot: round.sim().empty_van().is_some(),
            medal: round.level().medals.as_ref().zip(round.game().score()).and_then(|(all, score)| all.won_by(score)),
            ..Self::default()
        };
        match round.game() {
            Game::Sandbox => tally,
            Game::Biscuits(game) => {
                Self { seconds_left: game.time_left.ceil() as u32, delivered: game.delivered, ..tally }
            }
            Game::Slimes(game) => {
                let owned = Item::VARIANTS.iter().map(|&item| game.owned(item)).sum();
                Self { wave: game.wave, owned, shots: game.shots.len(), ..tally }
            }
        }
    }
}

#[derive(Default)]
pub struct Ear {
    /// Since they were last taken, the nearest of each cue.
    heard: BTreeMap<Cue, Heard>,
    before: Option<Tally>,
    /// For each driver who is held up, the seconds until it sounds its horn.
    tempers: BTreeMap<u32, f32>,
    centre: Vec2,
}

/// From 0 to 1, and always the same for an id.
fn quirk(id: u32) -> f32 {
    (id as f32 * (std::f32::consts::SQRT_2 - 1.0)).fract()
}

impl Ear {
    /// The cues since this was last called.
    pub fn take(&mut self) -> impl Iterator<Item = Heard> + use<> {
        std::mem::take(&mut self.heard).into_values()
    }

    /// Takes in a step, as it is heard from `centre`.
    pub fn listen(&mut self, round: &Round, centre: Vec2) {
        let now = Tally::of(round);
        let before = self.before.replace(now).unwrap_or(now);
        self.centre = centre;
        let has_delivered = now.delivered > before.delivered;
        let changes = [
            (now.is_over && !before.is_over, Cue::End),
            (now.is_on_foot != before.is_on_foot, Cue::Door),
            (now.medal > before.medal, Cue::Medal),
            (now.seconds_left < before.seconds_left && (1..=LAST_SECONDS).contains(&now.seconds_left), Cue::Tick),
            (has_delivered, Cue::Delivery),
            (now.wave > before.wave, Cue::Wave),
            (now.owned > before.owned, Cue::Purchase),
        ];
        changes.into_iter().filter(|change| change.0).for_each(|(_, cue)| self.hear(Heard::of(cue)));
        self.crashes(round.sim());
        self.horns(round.sim());
        self.highlights(round, has_delivered);
        self.battle(round, now.shots > before.shots);
    }

    fn hear(&mut self, heard: Heard) {
        let loudness =
            |heard: &Heard| heard.strength * heard.place.map_or(1.0, |at| super::carry(at.distance(self.centre)));
        if loudness(&heard) > self.heard.get(&heard.cue).map_or(0.0, loudness) {
            self.heard.insert(heard.cue, heard);
        }
    }

    fn crashes(&mut self, sim: &Sim) {
        let is_person = |id: u32| sim.bodies().get(id as usize).is_none_or(|body| body.is_on_foot());
        for event in sim.events() {
            let Event::Contact(contact) = event else { continue };
            let (is_mine, is_its) = (is_person(contact.body), contact.other.map(is_person));
            if contact.speed > FAINTEST_CRASH && (!is_mine || is_its == Some(false)) {
                let cue = if is_mine || is_its == Some(true) { Cue::Thud } else { Cue::Crash };
                let strength = (contact.speed / LOUDEST_CRASH).min(1.0);
                self.hear(Heard { strength, tuning: 1.25 - strength / 2.0, ..Heard::at(cue, contact.place) });
            }
        }
    }

    /// Drivers put up with lights, crosswalks and queues, but not with whatever else stands in their way.
    fn horns(&mut self, sim: &Sim) {
        let (before, player) = (std::mem::take(&mut self.tempers), sim.player().map(|(id, _)| id));
        sim.bodies_near(self.centre, Vec2::splat(EARSHOT), |id| {
            let body = &sim.bodies()[id as usize];
            let is_held_up =
                matches!(body.state, State::Blocked | State::Braking) || player.is_some() && body.waits_for == player;
            if body.role != Role::Car || !is_held_up || !body.seen(id).is_standing() {
                return;
            }
            let mut left = before.get(&id).copied().unwrap_or(HORN_AFTER * (1.0 + quirk(id))) - sim.clock().dt;
            if left <= 0.0 {
                left = HORN_EVERY;
                // A long vehicle has a deep voice.
                let tuning = (0.85 + 0.3 * quirk(id)) * (2.0 / body.chassis.shape.half.x.max(1.0)).sqrt();
                self.hear(Heard { tuning, ..Heard::at(Cue::Horn, body.position()) });
            }
            self.tempers.insert(id, left);
        });
    }

    fn highlights(&mut self, round: &Round, has_delivered: bool) {
        let load = if let Game::Biscuits(game) = round.game() { game.load } else { 0 };
        for highlight in &round.news().highlights {
            self.hear(match *highlight {
                Highlight::Earned(..) if has_delivered => continue,
                Highlight::Earned(place, _) => Heard { strength: SMALL_CHANGE, ..Heard::at(Cue::Coin, place) },
                Highlight::Loaded(place) => {
                    Heard { tuning: LOAD_RISE.powi(load as i32), ..Heard::at(Cue::Load, place) }
                }
                Highlight::Spilled(..) => Heard::of(Cue::Spill),
                Highlight::Died(place, group) => {
                    let radius = round.sim().crowd().groups()[usize::from(group)].radius;
                    Heard { tuning: (0.6 / radius).sqrt().clamp(0.5, 2.0), ..Heard::at(Cue::Splat, place) }
                }
                Highlight::Fined(..) => Heard::of(Cue::Whistle),
                // It is a warning, so it carries across town.
                Highlight::CameOut(place) => Heard::at(Cue::Rev, self.centre.move_towards(place, EARSHOT / 4.0)),
                Highlight::Refused => Heard::of(Cue::Refusal),
            });
        }
    }

    fn battle(&mut self, round: &Round, has_shot: bool) {
        let Game::Slimes(game) = round.game() else { return };
        if game.is_over() {
            return;
        }
        if let Some(shot) = game.shots.last().filter(|_| has_shot) {
            self.hear(Heard::at(Cue::Shot, shot.position));
        }
        let walkers = &round.sim().crowd().walkers()[game.first_walker..];
        for (unit, walker) in game.units.iter().zip(walkers).filter(|(unit, _)| unit.struck_ago == 0.0) {
            let cue = if matches!(unit.job, Job::Slime { .. }) { Cue::Bite } else { Cue::Swing };
            self.hear(Heard { tuning: 0.8 + 0.4 * quirk(walker.id), ..Heard::at(cue, walker.position) });
        }
    }
}
