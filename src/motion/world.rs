//! One Rapier world.

use std::cell::RefCell;

use glam::Vec2;
use rapier2d::prelude::*;

use super::Chassis;
use crate::{
    map::{Ground, fixed_collider},
    steering::Shape as Outline,
};

/// The friction of cars and walls. It is low, so that cars glance off walls and each other rather than sticking.
pub const FRICTION: f32 = 0.15;

/// The collision group of cars.
const CARS: Group = Group::GROUP_1;

thread_local! {
    /// The scratch memory of all open worlds that a thread steps. Shared like this, it stays in the cache.
    static OPEN_PIPELINE: RefCell<PhysicsPipeline> = RefCell::default();
}

/// What a body is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// In kilograms.
    pub mass: f32,
    /// The share of its speed that a crash gives back.
    pub bounce: f32,
}

/// All that Rapier is told about a body.
pub(crate) struct Make {
    pub chassis: Chassis,
    /// Without one it is moved with [`World::carry`].
    pub material: Option<Material>,
    /// Cars go through a walker as if it were not there. The crowd puts it out of their way.
    pub is_walker: bool,
}

impl Make {
    fn body(&self) -> RigidBodyBuilder {
        let Chassis { shape, velocity, spin } = self.chassis;
        let body = match self.material {
            Some(_) if shape.round => RigidBodyBuilder::dynamic().linvel(velocity).lock_rotations(),
            Some(_) => RigidBodyBuilder::dynamic().linvel(velocity).angvel(spin),
            None => RigidBodyBuilder::kinematic_position_based(),
        };
        // The mass is the body's own, so that it is the same with and without a collider.
        let mut mass = MassProperties::from_cuboid(1.0, shape.half);
        mass.set_mass(self.material.map_or(1.0, |material| material.mass), true);
        body.pose(pose_of(&shape)).additional_mass_properties(mass)
    }

    fn collider(&self) -> ColliderBuilder {
        let (shape, all) = (self.chassis.shape, InteractionGroups::all());
        let collider = fixed_collider(&Outline { centre: Vec2::ZERO, axis: Vec2::X, ..shape })
            .density(0.0)
            .restitution(self.material.map_or(0.0, |material| material.bounce))
            .restitution_combine_rule(CoefficientCombineRule::Max);
        if !shape.round {
            return collider.friction(FRICTION).collision_groups(all.with_memberships(CARS));
        }
        // A walker slips along a wall. By the average of the two frictions, a crowd would hold it there.
        let groups = if self.is_walker { all.with_filter(!CARS) } else { all };
        collider.friction(0.0).friction_combine_rule(CoefficientCombineRule::Min).collision_groups(groups)
    }
}

/// A Rapier world without gravity that can be cloned.
pub(crate) struct World {
    rapier: PhysicsWorld,
    /// How many of its bodies are switched off.
    suspended: usize,
}

impl Default for World {
    fn default() -> Self {
        let integration_parameters =
            IntegrationParameters { num_solver_iterations: 2, max_ccd_substeps: 0, ..Default::default() };
        Self {
            rapier: PhysicsWorld { gravity: Vec2::ZERO, integration_parameters, ..PhysicsWorld::new() },
            suspended: 0,
        }
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let from = &self.rapier;
        let rapier = PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
            // It holds only scratch memory.
            physics_pipeline: PhysicsPipeline::new(),
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            impulse_joints: from.impulse_joints.clone(),
            multibody_joints: from.multibody_joints.clone(),
            ccd_solver: from.ccd_solver.clone(),
        };
        Self { rapier, ..*self }
    }
}

impl World {
    /// One that holds the walls and obstacles of `ground`, and will hold up to about so many `bodies`.
    pub(super) fn with_solids(ground: &Ground, bodies: usize) -> Self {
        /// With fewer colliders than this, balancing the tree of the broad phase costs more than it saves.
        const TOO_FEW_TO_BALANCE: usize = 128;
        let mut world = Self::default();
        ground.solids().for_each(|solid| _ = world.add_solid(&solid));
        if world.colliders() + bodies < TOO_FEW_TO_BALANCE {
            world.rapier.broad_phase = BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
        }
        // A margin that goes by each body's size, so that Rapier looks less often for what a car may touch.
        world.rapier.broad_phase.adaptive_change_detection_margin = true;
        world
    }

    pub(super) fn add_solid(&mut self, solid: &Outline) -> ColliderHandle {
        self.rapier.insert_collider(fixed_collider(solid).friction(FRICTION), None)
    }

    pub(super) fn remove_solid(&mut self, handle: ColliderHandle) {
        self.rapier.remove_collider(handle);
    }

    pub(super) fn insert(&mut self, make: &Make, collides: bool) -> RigidBodyHandle {
        if collides {
            self.rapier.insert(make.body(), make.collider()).0
        } else {
            self.rapier.bodies.insert(make.body())
        }
    }

    pub(super) fn remove(&mut self, handle: RigidBodyHandle) {
        let removed = self.rapier.remove_body(handle);
        self.suspended -= usize::from(removed.is_some_and(|body| !body.is_enabled()));
    }

    /// Switches off a body that is in another world for now.
    pub(super) fn suspend(&mut self, handle: RigidBodyHandle) {
        self.rapier.bodies[handle].set_enabled(false);
        self.suspended += 1;
    }

    /// Switches it on again, where it has got to meanwhile.
    pub(super) fn resume(&mut self, handle: RigidBodyHandle, Chassis { shape, velocity, spin }: &Chassis) {
        let body = &mut self.rapier.bodies[handle];
        body.set_enabled(true);
        body.set_position(pose_of(shape), true);
        body.set_vels(RigidBodyVelocity { linvel: *velocity, angvel: *spin }, true);
        body.wake_up(true);
        self.suspended -= 1;
    }

    /// How many bodies it moves.
    pub(super) fn bodies(&self) -> usize {
        self.rapier.bodies.len() - self.suspended
    }

    pub(super) fn colliders(&self) -> usize {
        self.rapier.colliders.len()
    }

    /// Sets the force (N) and torque (N m) on a dynamic body, until they are set again.
    #[inline]
    pub fn push(&mut self, handle: RigidBodyHandle, force: Vec2, torque: f32) {
        let is_pushed = |body: &RigidBody| body.user_force() != Vec2::ZERO || body.user_torque() != 0.0;
        // Touching a body marks it as changed, which costs time and keeps it awake.
        if force != Vec2::ZERO || torque != 0.0 || is_pushed(&self.rapier.bodies[handle]) {
            let body = &mut self.rapier.bodies[handle];
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(force, true);
            body.add_torque(torque, force == Vec2::ZERO);
        }
    }

    /// Says where a kinematic body will be after the next step.
    pub fn carry(&mut self, handle: RigidBodyHandle, shape: &Outline) {
        self.rapier.bodies[handle].set_next_kinematic_position(pose_of(shape));
    }

    /// Gives a dynamic body a new place and velocity.
    pub fn put(&mut self, handle: RigidBodyHandle, position: Vec2, velocity: Vec2) {
        self.rapier.bodies[handle].set_translation(position, true);
        self.rapier.bodies[handle].set_linvel(velocity, true);
    }

    /// Says whether Rapier has to sweep fast bodies, because the steps are too long to keep them out of walls.
    pub fn sweep_fast_bodies(&mut self, sweeps: bool) {
        self.rapier.integration_parameters.max_ccd_substeps = sweeps.into();
    }

    /// Moves everything on by `dt` seconds.
    pub fn step(&mut self, dt: f32) {
        if self.bodies() == 0 {
            return;
        }
        let world = &mut self.rapier;
        world.integration_parameters.dt = dt;
        let is_open = world.colliders.is_empty();
        let mut step = |pipeline: &mut PhysicsPipeline| {
            pipeline.step(
                world.gravity,
                &world.integration_parameters,
                &mut world.islands,
                &mut world.broad_phase,
                &mut world.narrow_phase,
                &mut world.bodies,
                &mut world.colliders,
                &mut world.impulse_joints,
                &mut world.multibody_joints,
                &mut world.ccd_solver,
                &(),
                &(),
            );
            // When a solve blows up, Rapier puts the body back where it was and switches it off for good.
            for &handle in pipeline.quarantine().bodies() {
                debug_assert!(false, "a body stopped being finite");
                world.bodies[handle].set_enabled(true);
            }
        };
        if is_open { OPEN_PIPELINE.with_borrow_mut(step) } else { step(&mut world.physics_pipeline) }
    }

    /// The place and velocity of a body.
    #[inline]
    pub fn motion(&self, handle: RigidBodyHandle) -> (Vec2, Vec2) {
        let body = &self.rapier.bodies[handle];
        (body.translation(), body.linvel())
    }

    /// Copies a body's place and motion into `chassis`.
    #[inline]
    pub fn read(&self, handle: RigidBodyHandle, chassis: &mut Chassis) {
        let body = &self.rapier.bodies[handle];
        let pose = body.position();
        (chassis.shape.centre, chassis.velocity, chassis.spin) = (pose.translation, body.linvel(), body.angvel());
        if !chassis.shape.round {
            chassis.shape.axis = Vec2::new(pose.rotation.re, pose.rotation.im);
        }
    }
}

fn pose_of(shape: &Outline) -> Pose {
    Pose::from_parts(shape.centre, Rotation::from_cos_sin_unchecked(shape.axis.x, shape.axis.y))
}
