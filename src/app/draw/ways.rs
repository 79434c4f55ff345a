//! Why a walker does what it does, drawn over the world.

use super::{
    Moment,
    overlays::{Overlay, VELOCITY_ARROW},
};
use crate::{
    app::render::{Canvas, Paint, rgb},
    drivers::State,
    steering::Shape,
};

/// With none picked, this many walkers get overlays: those nearest the middle of the view.
const MOST_EXPLAINED: usize = 60;
/// The most bends of one way that are drawn.
const MOST_BENDS: usize = 200;

/// The colour of the ring round a walker who is held up, by what for.
fn ring(state: State) -> Option<Paint> {
    match state {
        State::Red | State::Dodging => Some(rgb(0xff4d4d)),
        State::Waiting => Some(rgb(0xffb020)),
        State::Queueing | State::Yielding => Some(rgb(0x8be3ff)),
        _ => None,
    }
}

/// Explains the walker with the id `picked`, or else those in the middle of the view.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    now: Moment<'_>,
    picked: Option<u32>,
    paint_of: &impl Fn(Overlay) -> Option<Paint>,
) {
    let (crowd, view, thin) = (now.round.sim().crowd(), canvas.view, canvas.points(1.5));
    if let Some(paint) = paint_of(Overlay::Waits) {
        let crosswalks = now.round.sim().town().crosswalks();
        crowd.claimed_crosswalks().for_each(|id| canvas.outline(&crosswalks.get(id).passage, 1.5 * thin, paint));
    }
    let walkers = crowd.walkers();
    let mut indices: Vec<_> = match picked {
        Some(id) => crowd.index_of(id).into_iter().collect(),
        None => (0..walkers.len()).filter(|&index| view.shows(walkers[index].position, 0.0)).collect(),
    };
    if indices.len() > MOST_EXPLAINED {
        let off_centre = |index: usize| walkers[index].position.distance_squared(view.centre);
        indices.select_nth_unstable_by(MOST_EXPLAINED, |&a, &b| off_centre(a).total_cmp(&off_centre(b)));
        indices.truncate(MOST_EXPLAINED);
    }
    for index in indices {
        let (walker, group) = (&walkers[index], crowd.group_of(&walkers[index]));
        let centre = now.place(walker.position, walker.velocity);
        if let Some(paint) = paint_of(Overlay::Route) {
            let way: Vec<_> = [centre].into_iter().chain(crowd.way_of(index).take(MOST_BENDS)).collect();
            let paint = paint.faded(if picked.is_some() { 1.0 } else { 0.45 });
            canvas.path(&way, thin, paint);
            way[1..].iter().for_each(|&bend| canvas.disc(bend, 1.8 * thin, paint));
        }
        if let Some(paint) = paint_of(Overlay::Waits).and(ring(walker.state)) {
            canvas.outline(&Shape::circle(centre, group.radius + 3.0 * thin), thin, paint);
            if let Some(other) = crowd.reasons_of(index).waits_for.and_then(|id| now.round.sim().inspect(id)) {
                canvas.line(centre, now.place(other.shape.centre, other.velocity), thin, paint);
            }
        }
        let desired = walker.desired_velocity(group, now.round.sim().clock().dt);
        for (overlay, velocity, width) in [(Overlay::Desired, desired, 2.0), (Overlay::Velocity, walker.velocity, 1.2)]
        {
            paint_of(overlay)
                .into_iter()
                .for_each(|paint| canvas.arrow(centre, velocity * VELOCITY_ARROW, width * thin, paint));
        }
    }
}
