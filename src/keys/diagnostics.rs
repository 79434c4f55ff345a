//! Errors and warnings that point into the text that caused them.

use std::{fmt, ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// No more than this many faults are shown, so that a wrong file gives a short answer.
const MOST_SHOWN: usize = 40;

/// A stretch of one of a report's texts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    /// Which text, in the order in which they were added.
    pub source: usize,
    /// Byte offsets into it.
    pub bytes: Range<usize>,
}

/// Whether a level can still run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// It cannot.
    Error,
    /// It can, but will not work as its author hopes.
    Warning,
}

/// One fault.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// Its cause, and the cure where one is known.
    pub message: String,
    /// Its place. A file that cannot be read has none.
    pub span: Option<Span>,
    /// The column and row on the map that it is about, where its span does not tell.
    pub place: Option<glam::Vec2>,
}

/// The faults found in a level, with the texts that they point into.
#[derive(Clone, Debug, Default)]
pub struct Report {
    sources: Vec<(String, Arc<str>)>,
    /// In the order in which they were found.
    pub faults: Vec<Diagnostic>,
    /// Files that the level names and that were not there, by their path from its folder.
    pub missing_files: Vec<String>,
    /// Those that were there.
    pub read_files: Vec<String>,
}

impl Report {
    /// A report of one error that has no place in a text.
    pub fn of(message: impl Into<String>) -> Self {
        let fault = Diagnostic { severity: Severity::Error, message: message.into(), span: None, place: None };
        Self { faults: vec![fault], ..Self::default() }
    }

    /// Adds a text for spans to point into, and returns its number.
    pub fn add_source(&mut self, name: &str, text: Arc<str>) -> usize {
        self.sources.push((name.to_owned(), text));
        self.sources.len() - 1
    }

    /// The text that a span covers.
    pub fn text(&self, span: &Span) -> &str {
        self.sources[span.source].1.get(span.bytes.clone()).unwrap_or_default()
    }

    /// Records an error.
    pub fn error(&mut self, span: &Span, message: impl Into<String>) {
        self.add(Severity::Error, span, message.into());
    }

    /// Records a warning.
    pub fn warn(&mut self, span: &Span, message: impl Into<String>) {
        self.add(Severity::Warning, span, message.into());
    }

    /// Records a warning about a tile of the map.
    pub fn warn_at(&mut self, span: &Span, tile: glam::IVec2, message: impl Into<String>) {
        self.warn(span, message);
        self.faults.last_mut().into_iter().for_each(|fault| fault.place = Some(tile.as_vec2()));
    }

    fn add(&mut self, severity: Severity, span: &Span, message: String) {
        self.faults.push(Diagnostic { severity, message, span: Some(span.clone()), place: None });
    }

    /// How many faults are this bad.
    pub fn count(&self, severity: Severity) -> usize {
        self.faults.iter().filter(|fault| fault.severity == severity).count()
    }

    /// The file, line and column of a span, counted from 1.
    pub fn position(&self, span: &Span) -> (&str, usize, usize) {
        let (name, text) = &self.sources[span.source];
        let before = &text[..text.floor_char_boundary(span.bytes.start)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (name, before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    /// The faults in file order, each with its source line, with or without terminal colours.
    pub fn render(&self, coloured: bool) -> String {
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        let mut faults: Vec<_> = self.faults.iter().collect();
        faults.sort_by_key(|fault| fault.span.as_ref().map(|span| (span.source, span.bytes.start)));
        let render = |fault: &&Diagnostic| {
            let level = if fault.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
            let snippet = fault.span.iter().map(|span| {
                let (name, text) = &self.sources[span.source];
                let start = text.floor_char_boundary(span.bytes.start);
                let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
                let end = text.floor_char_boundary(span.bytes.end.clamp(start, line_end));
                Snippet::source(&**text).path(name).annotation(AnnotationKind::Primary.span(start..end))
            });
            renderer.render(&[level.primary_title(&fault.message).elements(snippet)])
        };
        let mut shown: Vec<_> = faults.iter().take(MOST_SHOWN).map(render).collect();
        if faults.len() > MOST_SHOWN {
            shown.push(format!("and {} more", faults.len() - MOST_SHOWN));
        }
        shown.join("\n\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Report {}

/// The end of a message about an unknown name: the one that was probably meant, or else all.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let (typed, known): (String, Vec<_>) = (typed.chars().take(64).collect(), known.into_iter().collect());
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("did you mean `{best}`?"),
        _ => format!("use one of: {}", known.join(", ")),
    }
}
