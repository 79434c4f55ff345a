//! What each card offers, so that the mouse, the arrows and a gamepad all choose from one list.

use std::mem::{Discriminant, discriminant};

use glam::IVec2;

use super::{Device, Entry, Leaving, Screen, Session, VOLUME_STEP};

/// Something on a card that can be chosen.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Start,
    Resume,
    Back,
    Cancel,
    Restart,
    SameSeed,
    NextRound,
    Keep,
    Levels,
    Keys,
    Paint,
    Tune,
    /// Choosing it mutes, and left and right set it.
    Volume,
    Quit,
    Save(Leaving),
    Discard(Leaving),
    Open(String),
}

#[derive(Default)]
pub struct Menu {
    /// The card that the cursor was last moved on, and the index of its choice there.
    cursor: Option<(Discriminant<Screen>, usize)>,
    /// The cursor has moved, and should be scrolled into view.
    pub has_moved: bool,
    /// The levels of the picker, and how many of them it shows side by side.
    pub shelf: Vec<Entry>,
    pub columns: usize,
}

impl Session {
    /// The choices of the card that is up. The first is the usual one.
    pub fn choices(&self) -> Vec<Choice> {
        use Choice::*;
        let mut choices = match &self.screen {
            Screen::Playing => Vec::new(),
            Screen::Title => vec![Start, Levels],
            Screen::Menu => vec![Resume, Restart, Paint, Tune, Levels, Keys, Volume, Quit],
            Screen::Help => vec![Back],
            Screen::Levels => self.menu.shelf.iter().map(|entry| Open(entry.address().into())).collect(),
            Screen::Ended { .. } => vec![NextRound, SameSeed, Keep, Levels],
            Screen::Unsaved(leaving) => vec![Save(leaving.clone()), Discard(leaving.clone()), Cancel],
        };
        choices.retain(|choice| match choice {
            // A page is left by its own means.
            Quit => self.page.is_none(),
            // A finger has no T to press.
            Tune => self.device == Device::Touch && !self.painter.is_open,
            _ => true,
        });
        choices
    }

    /// The index of the choice that Enter takes.
    pub fn cursor(&self) -> usize {
        self.menu.cursor.filter(|cursor| cursor.0 == discriminant(&self.screen)).map_or(0, |cursor| cursor.1)
    }

    fn point_at(&mut self, index: usize) {
        self.menu.cursor = Some((discriminant(&self.screen), index));
    }

    /// Readies the card that has just been put up.
    pub(super) fn open_card(&mut self) {
        (self.menu.cursor, self.menu.has_moved) = (None, true);
        if self.screen == Screen::Levels {
            self.menu.shelf = self.stock_shelf();
        }
    }

    /// Moves the cursor by a step to the right and down.
    pub fn move_cursor(&mut self, step: IVec2) {
        let (choices, cursor) = (self.choices(), self.cursor());
        let round = |index: usize, by: i32, count: usize| (index as i32 + by).rem_euclid(count.max(1) as i32) as usize;
        let next = match choices.get(cursor) {
            Some(Choice::Volume) if step.x != 0 => {
                return self
                    .set_volume(self.preferences.kept.volume.saturating_add_signed(step.x as i8 * VOLUME_STEP as i8));
            }
            Some(Choice::Open(_)) if step.y != 0 => {
                let rows = self.shelf_rows();
                let row = rows.iter().position(|row| row.contains(&cursor)).unwrap_or(0);
                let next = &rows[round(row, step.y, rows.len())];
                (next.start + cursor - rows[row].start).min(next.end - 1)
            }
            // In a low window, buttons stand side by side too.
            _ => round(cursor, step.x + step.y, choices.len()),
        };
        self.point_at(next);
        self.menu.has_moved = true;
    }

    /// The indices of the levels in each row of the picker. A section starts a new row.
    pub fn shelf_rows(&self) -> Vec<std::ops::Range<usize>> {
        let sections = self.menu.shelf.chunk_by(|a, b| a.section == b.section);
        let rows = sections.flat_map(|section| section.chunks(self.menu.columns.max(1)));
        rows.scan(0, |first, row| Some(std::mem::replace(first, *first + row.len())..*first)).collect()
    }

    /// Takes the choice with this index.
    pub fn choose(&mut self, index: usize) {
        let Some(choice) = self.choices().into_iter().nth(index) else { return };
        match choice {
            Choice::Start | Choice::Restart | Choice::SameSeed => self.restart(),
            Choice::Resume | Choice::Back | Choice::Cancel => self.resume(),
            Choice::NextRound => self.next_round(),
            Choice::Keep => self.keep_round(),
            Choice::Levels => self.show(Screen::Levels),
            Choice::Keys => self.show(Screen::Help),
            Choice::Paint if self.painter.is_open => self.resume(),
            Choice::Paint => self.toggle_painter(),
            Choice::Tune => {
                self.tools.tuner ^= true;
                self.resume();
            }
            Choice::Volume => self.toggle_mute(),
            Choice::Quit => self.leave(Leaving::Quit),
            Choice::Save(_) if !self.save() => {}
            Choice::Save(leaving) | Choice::Discard(leaving) => self.leave_anyway(leaving),
            Choice::Open(address) => self.leave(Leaving::Open(address)),
        }
    }
}
