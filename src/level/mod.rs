//! Level files: finding, reading, checking and writing them.
//!
//! ```
//! use jaywalk::level::{Level, Source};
//! let source = Source::open("crosswalk")?.with("profiles.safe.max_speed=6");
//! let level = Level::new(source)?;
//! assert_eq!(level.profile("safe").unwrap().max_speed, 6.0);
//! # Ok::<(), jaywalk::keys::Report>(())
//! ```

mod bodies;
mod bundled;
mod checks;
mod crowd_checks;
mod crowds;
pub mod draft;
mod edit;
mod games;
mod lights;
mod pictures;
mod places;
mod profiles;
mod reach;
mod road_checks;
mod schema;
mod source;
mod starter;
mod town;
mod write;

pub use bundled::{BUNDLED, Blurb, TEMPLATE, catalogue};
pub use edit::{edited, key_step, written_value};
pub use schema::{json_schema, reference_page};
pub use source::{MAX_FILE_BYTES, Source, read_text};
pub use starter::{empty_level, level_for_map};
pub use town::Chart;
pub use write::{check_writable, is_stream, replace_file, save_changes, save_text, write_copy};

use crate::{
    drivers::Profile,
    games::{Medals, Rules},
    keys::{Node, Report, Severity, Span, read_over, settings},
    motion::Mode,
    sim::Setup,
};

/// The tables that a level can have.
const TABLES: [&str; 12] = [
    "map",
    "lights",
    "profiles",
    "traffic",
    "car",
    "obstacle",
    "player",
    "crowd",
    "pedestrians",
    "biscuits",
    "slimes",
    "medals",
];
/// The newest format that this version reads.
const FORMAT: u32 = 1;

settings! {
    /// The keys at the top of a level file.
    pub struct Header {
        /// The version of the level format.
        format: u32 = FORMAT, "", 1.0..=1e6;
        /// Its title. Without it, the name of the file.
        name: Option<String> = None;
        /// One line on what it shows, for the level picker.
        about: String = String::new();
        /// The seed of all random choices. Without it: 0 in headless commands, random in the window.
        seed: Option<u64> = None, "", 0.0..=u64::MAX as f64;
        /// How bodies move.
        mode: Mode = Mode::Force;
        /// Fixed steps in a second.
        rate: u32 = 60, "steps/s", 10.0..=1000.0;
        /// A file of `[profiles.NAME]` tables, relative to the level, whose own tables go on top.
        profiles_from: Option<String> = None;
    }
}

/// A level that has been read and found able to run.
#[derive(Clone, Debug)]
pub struct Level {
    /// What it was read from, with every file that it names.
    pub source: Source,
    /// Its top keys.
    pub header: Header,
    /// Its `[map]`.
    pub chart: Chart,
    /// What its simulation starts from.
    pub setup: Setup,
    /// Its game.
    pub rules: Rules,
    /// The scores that win medals in that game.
    pub medals: Option<Medals>,
    /// What is legal but will not work.
    pub warnings: Report,
}

impl Level {
    /// Reads the level at a path, or the bundled one of that name.
    pub fn load(path_or_name: &str) -> Result<Self, Report> {
        Self::new(Source::open(path_or_name)?)
    }

    /// Reads a level from its text.
    pub fn parse(text: &str) -> Result<Self, Report> {
        Self::new(Source::from_text("level.toml", text))
    }

    /// Reads and checks a level. The error lists every fault.
    pub fn new(source: Source) -> Result<Self, Report> {
        Self::read(source, None)
    }

    /// The same for a changed form of this level. It is quicker, if the map is still the same.
    pub fn revised(&self, source: Source) -> Result<Self, Report> {
        Self::read(source, Some(self))
    }

    fn read(source: Source, earlier: Option<&Level>) -> Result<Self, Report> {
        let mut report = Report::default();
        let mut root = Node::parse(&source.name, &source.text, &mut report);
        // After a syntax error the rest would be guesswork.
        if report.count(Severity::Error) > 0 {
            return Err(report);
        }
        let files = source.reader();
        let mut header = Header::default();
        apply_sets(&mut root, &source.sets, &mut report);
        read_over(&mut header, &root, &TABLES, &mut report);
        if header.format > FORMAT {
            // Its keys are not mistakes, only unknown here.
            report.faults.clear();
            report.error(
                root.span_of("format"),
                format!("this level has format {}, which needs a newer Jaywalk", header.format),
            );
            return Err(report);
        }
        header.mode = source.mode.unwrap_or(header.mode);

        let profiles = profiles::read(&root, &header, &files, &mut report);
        pictures::check(&root, &profiles, &source, &mut report);
        let map = town::read_map(&mut root, &files, &mut report);
        let rules = games::read(&root, header.mode, &mut report);
        let medals = games::medals(&root, &mut report);
        let (town, chart) = town::read(&root, map, &rules, earlier.map(|level| &level.setup.town), &mut report).unzip();
        let has_map = town.is_some();
        let mut setup = Setup {
            lights: lights::read(&root, town.as_deref(), &mut report).into(),
            town: town.unwrap_or_default(),
            rate: header.rate,
            profiles,
            cars: Vec::new(),
            traffic: Vec::new(),
            player: None,
            crowds: Vec::new(),
        };
        let tables = bodies::read(&root, &mut setup, |own| source.mode.or(own).unwrap_or(header.mode), &mut report);
        if has_map {
            checks::check(&root, &tables, &setup, &rules, &mut report);
        }
        if report.count(Severity::Error) > 0 {
            report.missing_files = files.missing.take();
            report.read_files = files.into_files().into_keys().collect();
            return Err(report);
        }
        let source = Source { files: files.into_files(), ..source };
        Ok(Self { source, header, chart: chart.unwrap_or_default(), setup, rules, medals, warnings: report })
    }

    /// Its title.
    pub fn name(&self) -> &str {
        self.header.name.as_deref().unwrap_or_else(|| self.source.stem())
    }

    /// A profile as this level has it.
    pub fn profile(&self, name: &str) -> Option<&Profile> {
        self.setup.profiles.iter().find(|known| known.0 == name.to_lowercase()).map(|known| &known.1)
    }

    /// What `whom` can name in this level, in lower case and in order.
    pub fn names(&self) -> Vec<String> {
        crowd_checks::names(&self.setup, &self.rules).into_iter().collect()
    }

    /// Whether a running round of this level can carry on as `other`: they differ only in
    /// profiles, lights, game numbers, and the speeds and behaviours of crowds.
    pub fn can_become(&self, other: &Level) -> bool {
        let (old, new) = (&self.setup, &other.setup);
        let same_game = match (&self.rules, &other.rules) {
            (Rules::Biscuits(old), Rules::Biscuits(new)) => old.doors == new.doors,
            (Rules::Slimes(old), Rules::Slimes(new)) => old.kinds.len() == new.kinds.len(),
            (old, new) => old == new,
        };
        let same_names = old.profiles.iter().zip(&new.profiles).all(|(old, new)| old.0 == new.0);
        let same_crowds = old.crowds.len() == new.crowds.len()
            && old.crowds.iter().zip(&new.crowds).all(|(old, new)| old.can_become(new));
        let same_bodies =
            (&old.cars, &old.traffic, &old.player) == (&new.cars, &new.traffic, &new.player) && same_crowds;
        let same_run =
            (self.header.seed, self.header.mode, old.rate) == (other.header.seed, other.header.mode, new.rate);
        same_game && same_names && same_bodies && same_run && std::sync::Arc::ptr_eq(&old.town, &new.town)
    }
}

/// Lays each `KEY=VALUE` over the document.
fn apply_sets(root: &mut Node, sets: &[String], report: &mut Report) {
    for set in sets {
        let span = Span { source: report.add_source("--set", set.as_str().into()), bytes: 0..set.len() };
        let done = edit::split_set(set).and_then(|(path, value)| {
            let path: Vec<_> = path.iter().map(String::as_str).collect();
            root.set(&path, Node::parse_value(value, &span))
        });
        if let Err(problem) = done {
            report.error(&span, problem);
        }
    }
}
