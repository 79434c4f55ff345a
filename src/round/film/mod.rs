//! What happened in a round, in a form that depends on no driver, rule or platform.
//!
//! A film is a list of reels, each a few seconds long and readable by itself. A reel is zlib-packed
//! JSON with one [`Sheet`] for each kind of thing. Sheets, fields and words go by name, so more can
//! be added without a new format.

mod bodies;
mod games;
mod news;
mod sheet;

use std::{
    io::{BufWriter, Read},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::Round;
use crate::sim::{Role, Sim};
use bodies::{BodyRow, WalkerRow};
use games::GameSheets;
use news::{MomentRow, NoticeRow};
use sheet::{Sheet, Time};

/// The most bodies and walkers that are filmed at a time.
const LARGEST_CAST: usize = 400;
/// Rows after which a reel is closed. Packing one holds up a frame.
const ROWS_IN_A_REEL: usize = 2500;
/// The most bytes that a reel unpacks to.
const LARGEST_REEL: u64 = 2 << 20;
/// Bytes of reels after which filming stops, so that the file can still be opened.
const LONGEST_FILM: usize = 40 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Sheets {
    bodies: Sheet<BodyRow>,
    walkers: Sheet<WalkerRow>,
    moments: Sheet<MomentRow>,
    notice: Sheet<NoticeRow>,
    #[serde(flatten)]
    games: GameSheets,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Reel {
    /// The last step that it shows. It begins after the reel before, or at step 0.
    last: u64,
    /// Whether it has every body.
    whole: bool,
    /// The low half of the XXH3 hash of `data`.
    check: u32,
    /// In base64.
    data: Box<str>,
}

fn checksum(data: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(data.as_bytes()) as u32
}

impl Reel {
    fn unpack(&self) -> Option<Sheets> {
        let (packed, mut json) = (BASE64_STANDARD.decode(&*self.data).ok()?, Vec::new());
        ZlibDecoder::new(&packed[..]).take(LARGEST_REEL).read_to_end(&mut json).ok()?;
        serde_json::from_slice(&json).ok()
    }
}

/// The reel that is being written.
#[derive(Clone, Debug, Default, PartialEq)]
struct Take {
    sheets: Sheets,
    rows: usize,
    last: u64,
    /// The ids that are filmed, in order, unless all are.
    cast: Option<Vec<u32>>,
}

fn is_large(sim: &Sim) -> bool {
    sim.bodies().len() + sim.crowd().walkers().len() > LARGEST_CAST
}

/// Those nearest to the player, or else an even sample.
fn choose_cast(sim: &Sim) -> Vec<u32> {
    let bodies = (0..).zip(sim.bodies()).map(|(id, body)| (id, body.position(), body.role == Role::Car));
    let mut all: Vec<_> = bodies.chain(sim.crowd().walkers().iter().map(|it| (it.id, it.position, true))).collect();
    let mut stride = all.len().div_ceil(LARGEST_CAST);
    if let Some((_, player)) = sim.player() {
        let remoteness =
            |&(_, place, can_go): &(u32, glam::Vec2, bool)| (can_go, place.distance(player.position()).to_bits());
        all.select_nth_unstable_by_key(LARGEST_CAST, remoteness);
        stride = 1;
    }
    let mut cast: Vec<_> = all.iter().step_by(stride).take(LARGEST_CAST).map(|one| one.0).collect();
    // The van has its id before the player gets out of it.
    cast.extend(sim.player().map(|(id, _)| id + 1));
    cast.sort_unstable();
    cast.dedup();
    cast
}

impl Take {
    fn write(&mut self, round: &Round) {
        let (sim, sheets) = (round.sim(), &mut self.sheets);
        let (now, bodies, crowd) = (sim.clock(), sim.bodies(), sim.crowd());
        let (cars, walkers): (Vec<u32>, Vec<usize>) = match &self.cast {
            None => ((0..bodies.len() as u32).collect(), (0..crowd.walkers().len()).collect()),
            Some(cast) => (
                cast.iter().copied().filter(|&id| (id as usize) < bodies.len()).collect(),
                cast.iter().filter_map(|id| crowd.walkers().binary_search_by_key(id, |it| it.id).ok()).collect(),
            ),
        };
        let events = sim.events().iter().map(MomentRow::of_event).filter(|row| cars.binary_search(&row.body()).is_ok());
        let moments = round.news.highlights.iter().map(MomentRow::of_highlight).chain(events).take(LARGEST_CAST);
        let filmed = walkers.iter().map(|&index| (crowd.walkers()[index].id, WalkerRow::of(crowd, index)));
        self.rows += sheets.bodies.write(now, cars.iter().map(|&id| (id, BodyRow::of(&bodies[id as usize], now.dt))))
            + sheets.walkers.write(now, filmed)
            + sheets.moments.write(now, (0..).zip(moments))
            + sheets.notice.write(now, round.news.notice.iter().map(|(text, _)| (0, NoticeRow { text: text.clone() })))
            + sheets.games.write(&round.game, sim, &walkers);
        self.last = now.step;
    }

    fn pack(&self) -> Reel {
        let mut packer = BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::default()));
        let packed = serde_json::to_writer(&mut packer, &self.sheets)
            .ok()
            .and_then(|()| packer.into_inner().ok()?.finish().ok());
        let data = BASE64_STANDARD.encode(packed.expect("numbers and words can be written to memory"));
        Reel { last: self.last, whole: self.cast.is_none(), check: checksum(&data), data: data.into() }
    }
}

/// Every step of a round, from step 0 on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Reel>", into = "Vec<Reel>")]
pub(super) struct Film {
    reels: Vec<Arc<Reel>>,
    take: Option<Take>,
}

impl From<Vec<Reel>> for Film {
    fn from(reels: Vec<Reel>) -> Self {
        Self { reels: reels.into_iter().map(Arc::new).collect(), take: None }
    }
}

impl From<Film> for Vec<Reel> {
    fn from(mut film: Film) -> Self {
        film.close();
        film.reels.into_iter().map(Arc::unwrap_or_clone).collect()
    }
}

impl Film {
    /// The first step that it does not show.
    pub fn end(&self) -> u64 {
        let last = self.take.as_ref().map(|take| take.last).or(self.reels.last().map(|reel| reel.last));
        last.map_or(0, |last| last.saturating_add(1))
    }

    /// Whether it has every body at every step.
    pub fn is_whole(&self) -> bool {
        self.reels.iter().all(|reel| reel.whole) && self.take.as_ref().is_none_or(|take| take.cast.is_none())
    }

    /// The first step of the first reel that is not as it was written.
    pub fn damage(&self) -> Option<u64> {
        let mut first = 0;
        for reel in &self.reels {
            if reel.last < first || reel.check != checksum(&reel.data) {
                return Some(first);
            }
            first = reel.last.saturating_add(1);
        }
        None
    }

    /// Packs the reel that is being written, after which it can be shown.
    pub fn close(&mut self) {
        self.reels.extend(self.take.take().map(|take| take.pack().into()));
    }

    /// Adds the step that `round` is at, in place of anything from that step on.
    pub fn shoot(&mut self, round: &Round) {
        let (sim, step) = (round.sim(), round.steps());
        if step < self.end() {
            self.close();
            self.reels.truncate(self.reels.partition_point(|reel| reel.last.saturating_add(1) < step) + 1);
            // Its rows after that are never looked at.
            self.reels.last_mut().into_iter().for_each(|reel| Arc::make_mut(reel).last = step.saturating_sub(1));
        }
        if step > self.end() {
            return;
        }
        if self.take.as_ref().is_some_and(|take| take.rows >= ROWS_IN_A_REEL || take.cast.is_none() && is_large(sim)) {
            self.close();
        }
        if self.take.is_none() && self.reels.iter().map(|reel| reel.data.len()).sum::<usize>() < LONGEST_FILM {
            self.take = Some(Take { cast: is_large(sim).then(|| choose_cast(sim)), ..Take::default() });
        }
        self.take.iter_mut().for_each(|take| take.write(round));
    }
}

/// Shows a recording's film. It keeps the reel that it is at unpacked.
#[derive(Default)]
pub struct Projector(Option<(Arc<Reel>, Option<Sheets>)>);

impl Projector {
    fn load(&mut self, film: &Film, step: u64) -> Option<&Sheets> {
        let reel = film.reels.get(film.reels.partition_point(|reel| reel.last < step))?;
        self.0.take_if(|(loaded, _)| !Arc::ptr_eq(loaded, reel));
        self.0.get_or_insert_with(|| (reel.clone(), reel.unpack())).1.as_ref()
    }

    /// Whether `film` has this step.
    pub(super) fn can_show(&mut self, film: &Film, step: u64) -> bool {
        self.load(film, step).is_some()
    }

    /// Sets `round` to `step`, if `film` has that.
    pub(super) fn show(&mut self, film: &Film, round: &mut Round, step: u64) {
        let Some(sheets) = self.load(film, step) else { return };
        let Round { sim, game, news, .. } = round;
        let now = Time { step, ..sim.clock() };
        let moments = || sheets.moments.read(now).map(|(_, moment, _)| moment);
        sim.stage(step, |stage| {
            sheets.bodies.read(now).for_each(|(id, row, seconds)| row.stage(stage, id, seconds, now.dt));
            sheets.walkers.read(now).for_each(|(id, row, seconds)| row.stage(stage, id, seconds));
            moments().filter_map(MomentRow::event).for_each(|event| stage.event(event));
        });
        sheets.games.stage(game, sim);
        *news = Default::default();
        news.highlights.extend(moments().filter_map(|moment| moment.highlight(sim.crowd().groups().len())));
        sheets.notice.read(now).for_each(|(_, notice, _)| news.say(&notice.text));
    }
}
