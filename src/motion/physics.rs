//! The Rapier world behind force mode.

use glam::Vec2;
use rapier2d::prelude::*;

use super::Chassis;
use crate::{
    map::{Ground, fixed_collider},
    steering::Shape as Outline,
};

/// The friction of cars and walls. It is low, so that cars glance off walls and each other rather than sticking.
pub const FRICTION: f32 = 0.15;

/// The share of its unit of length by which Rapier pads the boxes of its broad phase.
const MARGIN_PER_UNIT: f32 = 0.04;

/// With fewer colliders than this, balancing the tree of the broad phase costs more than it saves.
const TOO_FEW_TO_BALANCE: usize = 128;

/// The collision group of cars.
const CARS: Group = Group::GROUP_1;

/// What a body is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// In kilograms.
    pub mass: f32,
    /// The share of its speed that a crash gives back.
    pub bounce: f32,
}

/// A Rapier world that can be cloned.
pub struct Physics {
    world: PhysicsWorld,
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        let from = &self.world;
        // The pipeline holds only scratch memory.
        let world = PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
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
        Self { world }
    }
}

impl Physics {
    /// A world without gravity that holds the walls and obstacles of `ground`.
    pub fn new(ground: &Ground) -> Self {
        Self::with_margin(ground, 0.0, usize::MAX)
    }

    /// The same, with bodies that can move `margin` metres before Rapier looks again for what they may touch.
    /// It will hold about so many `bodies`.
    pub(crate) fn with_margin(ground: &Ground, margin: f32, bodies: usize) -> Self {
        let mut world = PhysicsWorld { gravity: Vec2::ZERO, ..PhysicsWorld::new() };
        // The margin can be set only through the unit of length, so all else that scales with that is scaled back.
        let unit = (margin / MARGIN_PER_UNIT).max(1.0);
        let usual = IntegrationParameters::default();
        world.integration_parameters = IntegrationParameters {
            num_solver_iterations: 2,
            length_unit: unit,
            normalized_allowed_linear_error: usual.allowed_linear_error() / unit,
            normalized_max_corrective_velocity: usual.max_corrective_velocity() / unit,
            normalized_prediction_distance: usual.prediction_distance() / unit,
            normalized_max_linear_velocity: usual.max_linear_velocity() / unit,
            normalized_contact_recycle_distance: usual.contact_recycle_distance() / unit,
            ..usual
        };
        for solid in ground.solids() {
            world.insert_collider(fixed_collider(&solid).friction(FRICTION), None);
        }
        if world.colliders.len().saturating_add(bodies) < TOO_FEW_TO_BALANCE {
            world.broad_phase = BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
        }
        Self { world }
    }

    /// Adds a body: dynamic if it has a material, and otherwise moved with [`carry`](Self::carry).
    pub fn add(&mut self, chassis: &Chassis, material: Option<Material>) -> RigidBodyHandle {
        let own = if chassis.shape.round { Group::ALL } else { CARS };
        self.insert(chassis, material, InteractionGroups::all().with_memberships(own))
    }

    /// The same for a walker, which cars go through as if it were not there. The crowd puts it out of their way.
    pub fn add_walker(&mut self, chassis: &Chassis, material: Option<Material>) -> RigidBodyHandle {
        self.insert(chassis, material, InteractionGroups::all().with_filter(!CARS))
    }

    fn insert(&mut self, chassis: &Chassis, material: Option<Material>, groups: InteractionGroups) -> RigidBodyHandle {
        let Chassis { shape, velocity, spin } = *chassis;
        let body = match material {
            Some(_) if shape.round => RigidBodyBuilder::dynamic().linvel(velocity).lock_rotations(),
            Some(_) => RigidBodyBuilder::dynamic().linvel(velocity).angvel(spin),
            None => RigidBodyBuilder::kinematic_position_based(),
        };
        let Material { mass, bounce } = material.unwrap_or(Material { mass: 1.0, bounce: 0.0 });
        let collider = fixed_collider(&Outline { centre: Vec2::ZERO, axis: Vec2::X, ..shape })
            .mass(mass)
            .friction(if shape.round { 0.0 } else { FRICTION })
            // A walker slips along a wall. By the average of the two frictions, a crowd would hold it there.
            .friction_combine_rule(if shape.round {
                CoefficientCombineRule::Min
            } else {
                CoefficientCombineRule::Average
            })
            .collision_groups(groups)
            .restitution(bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max);
        let mut body = body.pose(pose_of(&shape)).build();
        body.activation_mut().normalized_linear_threshold /= self.world.integration_parameters.length_unit;
        self.world.insert(body, collider).0
    }

    /// How many colliders it holds, walls included.
    pub fn colliders(&self) -> usize {
        self.world.colliders.len()
    }

    /// Takes a body out.
    pub fn remove(&mut self, handle: RigidBodyHandle) {
        self.world.remove_body(handle);
    }

    /// Sets the force (N) and torque (N m) on a dynamic body, until they are set again.
    #[inline]
    pub fn push(&mut self, handle: RigidBodyHandle, force: Vec2, torque: f32) {
        let is_idle = force == Vec2::ZERO && torque == 0.0;
        let known = &self.world.bodies[handle];
        // Touching a body marks it as changed, which costs time and keeps it awake.
        if !(is_idle && known.user_force() == Vec2::ZERO && known.user_torque() == 0.0) {
            let body = &mut self.world.bodies[handle];
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(force, true);
            body.add_torque(torque, true);
        }
    }

    /// Says where a kinematic body will be after the next step.
    pub fn carry(&mut self, handle: RigidBodyHandle, shape: &Outline) {
        self.world.bodies[handle].set_next_kinematic_position(pose_of(shape));
    }

    /// Gives a dynamic body a new place and velocity.
    pub fn put(&mut self, handle: RigidBodyHandle, position: Vec2, velocity: Vec2) {
        self.world.bodies[handle].set_translation(position, true);
        self.world.bodies[handle].set_linvel(velocity, true);
    }

    /// The place and velocity of a body.
    #[inline]
    pub fn motion(&self, handle: RigidBodyHandle) -> (Vec2, Vec2) {
        (self.world.bodies[handle].translation(), self.world.bodies[handle].linvel())
    }

    /// Says whether Rapier has to sweep fast bodies, because the steps are too long to keep them out of walls.
    pub(crate) fn sweep_fast_bodies(&mut self, sweeps: bool) {
        self.world.integration_parameters.max_ccd_substeps = sweeps.into();
    }

    /// Moves everything on by `dt` seconds.
    pub fn step(&mut self, dt: f32) {
        self.world.integration_parameters.dt = dt;
        self.world.step();
        // When a solve blows up, Rapier puts the body back where it was and switches it off for good.
        for handle in self.world.quarantine().bodies().to_vec() {
            debug_assert!(false, "a body stopped being finite");
            self.world.bodies[handle].set_enabled(true);
        }
    }

    /// Copies a body's place and motion into `chassis`.
    #[inline]
    pub fn read(&self, handle: RigidBodyHandle, chassis: &mut Chassis) {
        let body = &self.world.bodies[handle];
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
