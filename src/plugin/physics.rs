//! Rapier: adding it, keeping it in step, and saying what is wrong with a game's own.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use super::{Apply, Streets, sensing::Districts};
use crate::motion::{LONGEST_SUBSTEP, substeps};

/// A set-up in which cars cannot drive as they were tuned. It goes to Bevy's error handler at startup, which logs it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SetupError {
    /// Rapier steps in another schedule than `FixedUpdate`.
    #[error(
        "Jaywalk steers in FixedUpdate, but Rapier steps elsewhere; add RapierPhysicsPlugin with .in_fixed_schedule()"
    )]
    NotInFixedSchedule,
    /// Rapier and Jaywalk disagree on the pixels in a metre.
    #[error("Rapier has {rapier} pixels per metre and Jaywalk has {jaywalk}; give both plugins the same number")]
    OtherScale {
        /// Rapier's number.
        rapier: f32,
        /// Jaywalk's number.
        jaywalk: f32,
    },
}

pub(super) fn set_up(app: &mut App, scale: f32) {
    assert!(scale > 0.0 && scale.is_finite(), "JaywalkPlugin's pixels_per_metre must be above 0, but is {scale}");
    // Rapier's plugin is a different type for each kind of hooks, but all of them add these messages.
    if !app.world().contains_resource::<Messages<CollisionEvent>>() {
        if !app.world().contains_resource::<TimestepMode>() {
            let dt = Time::<Fixed>::default().timestep().as_secs_f32();
            app.insert_resource(TimestepMode::Fixed { dt, substeps: 1 });
        }
        app.add_plugins(RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(scale).in_fixed_schedule())
            .add_systems(FixedUpdate, switch_gravity_off.in_set(Apply));
    }
    app.add_systems(FixedUpdate, keep_in_step.in_set(Apply).run_if(resource_exists::<InFixedSchedule>))
        .add_systems(PostStartup, (check_schedule, check_scale));
}

/// Rapier has been found in `FixedUpdate`.
#[derive(Resource)]
struct InFixedSchedule;

fn check_schedule(world: &mut World) -> Result {
    let schedule = world.resource::<Schedules>().get(FixedUpdate);
    if !schedule.is_some_and(|schedule| schedule.graph().system_sets.contains(PhysicsSet::StepSimulation)) {
        return Err(BevyError::error(SetupError::NotInFixedSchedule));
    }
    world.insert_resource(InFixedSchedule);
    Ok(())
}

fn check_scale(contexts: Query<&RapierContextSimulation, With<DefaultRapierContext>>, streets: Res<Streets>) -> Result {
    let mut units = contexts.iter().map(|context| context.integration_parameters.length_unit);
    match units.find(|&unit| unit != streets.scale) {
        Some(rapier) => Err(BevyError::error(SetupError::OtherScale { rapier, jaywalk: streets.scale })),
        None => Ok(()),
    }
}

fn switch_gravity_off(mut new: Query<&mut RapierConfiguration, Added<RapierConfiguration>>) {
    new.iter_mut().for_each(|configuration| configuration.into_inner().gravity = Vec2::ZERO);
}

/// Gives Rapier the length of Bevy's step, cut as the sandbox would cut it, or more finely if the game asks.
fn keep_in_step(
    (time, districts): (Res<Time>, Res<Districts>),
    mut mode: ResMut<TimestepMode>,
    (mut written, mut asked): (Local<Option<TimestepMode>>, Local<usize>),
) {
    if *written != Some(*mode) {
        let (TimestepMode::Fixed { substeps, .. }
        | TimestepMode::Variable { substeps, .. }
        | TimestepMode::Interpolated { substeps, .. }) = *mode;
        *asked = substeps;
    }
    let (dt, cars) = (time.delta_secs(), districts.running().flat_map(|district| district.senses.actors()));
    let needed = substeps(cars.map(|chassis| chassis.half_widths_a_second()), dt, LONGEST_SUBSTEP);
    *mode = TimestepMode::Fixed { dt, substeps: usize::from(needed).max(*asked) };
    *written = Some(*mode);
}
