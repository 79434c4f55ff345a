//! What part of the world is on screen.

use bevy_egui::egui::{Pos2, Rect, pos2};
use glam::Vec2;

use super::session::{Layout, Screen, Session};
use crate::{games::Rules, sim::Setup};

/// Metres from the bottom of the screen to the top, when following someone on foot and a car.
const SPAN_ON_FOOT: f32 = 38.0;
const SPAN_DRIVING: f32 = 44.0;
/// Seconds of travel that the camera looks ahead, and in which it catches up.
const LEAD: f32 = 0.6;
const EASING: f32 = 0.25;

pub struct Camera {
    centre: Vec2,
    /// Metres from the bottom of the screen to the top; 0 before the first frame.
    span: f32,
    /// The user's own factor on the span.
    zoom: f32,
    /// It stays where it was dragged, rather than following.
    pub is_free: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Vec2::ZERO, span: 0.0, zoom: 1.0, is_free: false }
    }
}

impl Camera {
    /// Shows `factor` times as much.
    pub fn zoom_by(&mut self, factor: f32) {
        let span = self.span * factor;
        if (factor < 1.0 || span < 20_000.0) && (factor > 1.0 || span > 3.0) {
            self.zoom = (self.zoom * factor).clamp(1e-3, 200.0);
        }
    }

    pub fn pan(&mut self, metres: Vec2) {
        (self.centre, self.is_free) = (self.centre + metres, true);
    }

    /// Keeps up with a world that has moved by so much.
    pub fn shift(&mut self, metres: Vec2) {
        self.centre += metres;
    }

    /// Whether the user has dragged or zoomed it.
    pub fn is_moved(&self) -> bool {
        self.is_free || self.zoom != 1.0
    }

    pub fn reset(&mut self) {
        (self.zoom, self.is_free) = (1.0, false);
    }
}

/// A rectangle of the window that shows the world.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub rect: Rect,
    /// The place in its middle, in metres.
    pub centre: Vec2,
    /// Points to the metre.
    pub scale: f32,
}

impl View {
    #[inline]
    pub fn to_screen(self, place: Vec2) -> Pos2 {
        let (offset, middle) = ((place - self.centre) * self.scale, self.rect.center());
        pos2(middle.x + offset.x, middle.y - offset.y)
    }

    pub fn to_world(self, point: Pos2) -> Vec2 {
        let offset = point - self.rect.center();
        self.centre + Vec2::new(offset.x, -offset.y) / self.scale
    }

    /// Metres from its middle to its edges.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height()) / (2.0 * self.scale)
    }

    #[inline]
    pub fn shows(&self, place: Vec2, radius: f32) -> bool {
        (place - self.centre).abs().cmplt(self.extent() + radius).all()
    }
}

/// The centre and size of the box round all that a level is about.
fn scene_bounds(setup: &Setup, rules: &Rules) -> (Vec2, Vec2) {
    let tiles = &setup.town.ground.tiles;
    if let Rules::Slimes(rules) = rules {
        return (tiles.world(rules.meadow.castle) - Vec2::Y * 2.5, Vec2::new(1.3, 0.85) * rules.meadow.spawn_radius);
    }
    if !tiles.is_open_ground() {
        let map = tiles.block(glam::IVec2::ZERO, tiles.size() - 1);
        return (map.centre, map.half * 2.0);
    }
    let cars = setup.cars.iter().flat_map(|car| car.errand.places.iter().chain([&car.position]));
    let crowds = setup.crowds.iter().flat_map(|crowd| {
        crowd.places.iter().chain(&crowd.target).chain(crowd.scatter.1.iter().filter(|_| crowd.scatter.0 > 0))
    });
    let mut places = cars.chain(crowds).copied().peekable();
    let first = places.peek().copied().unwrap_or_default();
    let (low, high) = places.fold((first, first), |(low, high), place| (low.min(place), high.max(place)));
    let largest = setup.crowds.iter().map(|crowd| crowd.group.radius).fold(1.0, f32::max);
    (low.midpoint(high), (high - low) * if setup.cars.is_empty() { 1.05 } else { 1.6 } + 8.0 * largest)
}

impl Session {
    /// One view for each run: side by side, or the same.
    pub fn views(&self) -> [View; 2] {
        let halves = self.stage.split_left_right_at_fraction(0.5);
        let is_split = self.comparison.is_some_and(|comparison| comparison.layout == Layout::Split);
        let (scale, shake) = (self.stage.height().max(1.0) / self.camera.span.max(1.0), self.panes[0].effects.shake());
        let view = |rect| View { rect, centre: self.camera.centre + shake, scale };
        let mut views = if is_split { [view(halves.0), view(halves.1)] } else { [view(self.stage); 2] };
        // The runs drift apart, and each side keeps its own subject in the same spot.
        if let (true, Some(first), Some(second)) = (is_split && !self.camera.is_free, self.subject(0), self.subject(1))
        {
            views[1].centre += second.0 - first.0;
        }
        views
    }

    /// The place, velocity and fitting span of what the camera follows in a run.
    fn subject(&self, pane: usize) -> Option<(Vec2, Vec2, f32)> {
        let sim = self.panes.get(pane).filter(|_| !self.painter.is_open)?.round().sim();
        let has_route = |id| sim.errand(id).is_some_and(|errand| !errand.places.is_empty());
        let player = sim.player().map(|player| player.0).filter(|&id| self.keys.is_some() || !has_route(id));
        let body = sim.inspect(self.tools.selected.or(player).filter(|_| self.tools.dragged.is_none())?)?;
        let span = if body.shape.round { SPAN_ON_FOOT } else { SPAN_DRIVING + 0.8 * body.velocity.length() };
        // On an upright stage, as much is seen across.
        let span = span / self.stage.aspect_ratio().clamp(0.4, 1.0);
        Some((
            body.shape.centre - body.velocity * self.clock.lag() * sim.clock().dt,
            body.velocity,
            span.max(8.0 * body.shape.radius()),
        ))
    }

    pub(super) fn aim_camera(&mut self, seconds: f32) {
        if self.tools.dragged.is_some() {
            return;
        }
        let (centre, span) = match self.subject(0) {
            Some((place, _, span)) if self.screen == Screen::Title => (place + Vec2::Y * 12.0, 1.7 * span),
            Some((place, velocity, span)) => {
                (place + (velocity * LEAD).clamp_length_max(span * self.camera.zoom / 5.0), span)
            }
            None => {
                let ((centre, size), rect) =
                    (scene_bounds(&self.level().setup, &self.level().rules), self.views()[0].rect);
                (centre, size.y.max(size.x / rect.aspect_ratio().max(0.1)))
            }
        };
        let camera = &mut self.camera;
        let ease = |time: f32| if camera.span == 0.0 { 1.0 } else { 1.0 - (-seconds / time).exp() };
        let (moves, zooms) = (ease(EASING / self.clock.speed.max(1.0)), ease(1.6 * EASING));
        camera.span += (span * camera.zoom - camera.span) * zooms;
        if !camera.is_free {
            camera.centre = camera.centre.lerp(centre, moves);
        }
    }
}
