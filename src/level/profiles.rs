//! Reading `[profiles.NAME]` tables, and what they extend.

use std::path::Path;

use indexmap::IndexMap;

use super::{Header, source::Files};
use crate::{
    drivers::Profile,
    keys::{Entry, Field, Node, Report, did_you_mean, range_of, read_over},
};

/// The most profiles in one level.
const MAX_PROFILES: usize = 1000;

/// A profile with only what its tables say.
#[derive(Clone, Default)]
struct Written {
    profile: Profile,
    /// Whether its table, or one that it extends, has `sight_range`.
    has_sight_range: bool,
}

impl Written {
    fn completed(self) -> Profile {
        let Self { mut profile, has_sight_range } = self;
        if !has_sight_range {
            let longest = *range_of::<Profile>("sight_range").end();
            profile.sight_range = profile.sight_range.max(profile.sight_needed().ceil().min(longest));
        }
        profile
    }
}

struct Resolver<'a> {
    tables: IndexMap<String, &'a Entry>,
    done: IndexMap<String, Written>,
    /// The profiles being worked out, each of which extends the next.
    open: Vec<String>,
}

/// The built-in profiles as this level has them, then its own in file order.
pub(super) fn read(root: &Node, header: &Header, files: &Files<'_>, report: &mut Report) -> Vec<(String, Profile)> {
    let mut all = shared(root, header, files, report).unwrap_or_else(|| Node::table(root.span.clone()));
    if let Some(own) = root.get("profiles") {
        let mut seen = std::collections::HashSet::new();
        for (name, entry) in own.entries(&mut Report::default()).filter(|(name, _)| !seen.insert(name.to_lowercase())) {
            report
                .error(&entry.key_span, format!("there are two profiles called `{name}`; letter case does not count"));
        }
        all.merge(own.clone());
    }
    let mut tables: IndexMap<_, _> =
        all.entries(report).map(|(name, entry)| (name.trim().to_lowercase(), entry)).collect();
    if let Some((_, entry)) = tables.get_index(MAX_PROFILES) {
        report.error(&entry.key_span, format!("a level can have at most {MAX_PROFILES} profiles"));
        tables.truncate(MAX_PROFILES);
    }
    let mut resolver = Resolver { tables, done: IndexMap::new(), open: Vec::new() };
    resolver
        .names()
        .into_iter()
        .filter_map(|name| Some((name.clone(), resolver.resolve(&name, report)?.completed())))
        .collect()
}

/// The `profiles` table of the file that `profiles_from` names.
fn shared(root: &Node, header: &Header, files: &Files<'_>, report: &mut Report) -> Option<Node> {
    let name = header.profiles_from.as_ref()?;
    let complain = |error| report.error(root.span_of("profiles_from"), format!("cannot read {name}: {error}"));
    let text = files.read(Path::new(name)).map_err(complain).ok()?;
    let profiles = Node::parse(name, &text, report).get("profiles").cloned();
    if profiles.is_none() {
        report.error(root.span_of("profiles_from"), format!("{name} has no `[profiles.NAME]` table"));
    }
    profiles
}

impl Resolver<'_> {
    fn names(&self) -> indexmap::IndexSet<String> {
        Profile::built_in().into_iter().map(|(name, _)| name.to_owned()).chain(self.tables.keys().cloned()).collect()
    }

    fn resolve(&mut self, name: &str, report: &mut Report) -> Option<Written> {
        if let Some(done) = self.done.get(name) {
            return Some(done.clone());
        }
        let built_in = Profile::built_in()
            .into_iter()
            .find(|known| known.0 == name)
            .map(|known| Written { profile: known.1, has_sight_range: false });
        let Some(table) = self.tables.get(name).map(|entry| &entry.node) else { return built_in };
        self.open.push(name.to_owned());
        let parent = table.get("extends").and_then(|node| {
            let parent = self.parent(node, report);
            parent.map_err(|problem| report.error(&node.span, format!("`extends` {problem}"))).ok()
        });
        self.open.pop();
        let mut written = parent.or(built_in).unwrap_or_default();
        read_over(&mut written.profile, table, &["extends"], report);
        written.has_sight_range |= table.get("sight_range").is_some();
        self.done.insert(name.to_owned(), written.clone());
        Some(written)
    }

    fn parent(&mut self, node: &Node, report: &mut Report) -> Result<Written, String> {
        let name = String::read(node, &(0.0..=0.0))?.trim().to_lowercase();
        if self.open.contains(&name) {
            return Err(format!("goes round in a circle: {} extends {name}", self.open.join(" extends ")));
        }
        self.resolve(&name, report).ok_or_else(|| {
            format!("names no profile; {}", did_you_mean(&name, self.names().iter().map(String::as_str)))
        })
    }
}
