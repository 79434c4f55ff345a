//! The numbers of slime defence.

use crate::{
    keys::{Colour, Place, settings},
    motion::Mode,
};

settings! {
    /// The `[slimes]` table, which turns slime defence on.
    pub struct MeadowSettings {
        /// Where the castle stands.
        castle: Place;
        /// Its size.
        castle_radius: f32 = 3.2, "m", 0.5..=100.0;
        /// How much biting it takes.
        castle_health: f32 = 400.0, "health", 1.0..=1e7;
        /// Where workers dig for gold.
        coin_spots: Vec<Place> = Vec::new();
        /// Gold at the start.
        gold: u32 = 40, "gold", 0.0..=1e7;
        /// What the castle earns by itself, unless the workers are home.
        taxes: f32 = 0.5, "gold/s", 0.0..=10_000.0;
        /// The time from one wave to the next.
        wave_time: f32 = 60.0, "s", 1.0..=3600.0;
        /// The time before the first wave.
        first_wave: f32 = 25.0, "s", 0.0..=3600.0;
        /// How long a wave takes to come in.
        wave_length: f32 = 12.0, "s", 0.1..=3600.0;
        /// How far from the castle slimes appear.
        spawn_radius: f32 = 40.0, "m", 1.0..=10_000.0;
        /// The most bodies at once, buildings included. Further slimes wait their turn.
        max_bodies: u32 = 251, "bodies", 10.0..=20_000.0;
        /// Whether bodies give way, rather than move by the two plain rules.
        give_way: bool = false;
    }
    topics {
        "Waves" => wave_time, first_wave, wave_length, spawn_radius, max_bodies, give_way;
        "Castle and gold" => castle_health, gold, taxes, coin_spots;
        crate::keys::RESTARTING => castle, castle_radius;
    }
}

settings! {
    /// The `[slimes.towers]` table.
    pub struct TowerSettings {
        /// Where they stand.
        places: Vec<Place> = Vec::new();
        /// Their size.
        radius: f32 = 1.1, "m", 0.1..=100.0;
        /// How far they shoot.
        range: f32 = 17.0, "m", 0.0..=10_000.0;
        /// How fast a shot flies.
        shot_speed: f32 = 30.0, "m/s", 1.0..=300.0;
        /// How often each shoots at the start.
        rate: f32 = 0.2, "shots/s", 0.0..=100.0;
        /// What each tower rate upgrade adds.
        rate_step: f32 = 0.05, "shots/s", 0.0..=100.0;
        /// What the first tower rate upgrade costs.
        rate_price: u32 = 30, "gold", 1.0..=1e7;
        /// What a shot does at the start.
        damage: f32 = 10.0, "health", 0.0..=1e6;
        /// What each tower power upgrade adds.
        damage_step: f32 = 8.0, "health", 0.0..=1e6;
        /// What the first tower power upgrade costs.
        power_price: u32 = 30, "gold", 1.0..=1e7;
        /// How much dearer each upgrade is than the one before.
        price_growth: f32 = 1.25, "times", 1.0..=10.0;
        /// How much faster they shoot for each worker who is home.
        home_boost: f32 = 0.03, "share", 0.0..=10.0;
    }
    topics {
        "Shooting" => damage, rate, range, shot_speed, home_boost;
        "Upgrades" => damage_step, power_price, rate_step, rate_price, price_growth;
        crate::keys::RESTARTING => places, radius;
    }
}

settings! {
    /// The `[slimes.worker]` table.
    pub struct WorkerSettings {
        /// What the first costs.
        price: u32 = 20, "gold", 1.0..=1e7;
        /// How much dearer each living one makes the next.
        price_growth: f32 = 1.15, "times", 1.0..=10.0;
        /// How many there can be.
        most: u32 = 16, "workers", 0.0..=1000.0;
        /// Their size.
        radius: f32 = 0.45, "m", 0.05..=100.0;
        /// How fast they walk.
        speed: f32 = 4.0, "m/s", 0.1..=300.0;
        /// How much biting one takes.
        health: f32 = 30.0, "health", 1.0..=1e7;
        /// What one brings back from each trip.
        load: u32 = 5, "gold", 0.0..=1e6;
        /// How long it digs for that.
        dig_time: f32 = 3.0, "s", 0.0..=3600.0;
    }
}

settings! {
    /// The `[slimes.swordsman]` table.
    pub struct SwordsmanSettings {
        /// What the first costs.
        price: u32 = 35, "gold", 1.0..=1e7;
        /// How much dearer each living one makes the next.
        price_growth: f32 = 1.08, "times", 1.0..=10.0;
        /// How many there can be.
        most: u32 = 30, "swordsmen", 0.0..=1000.0;
        /// Their size.
        radius: f32 = 0.55, "m", 0.05..=100.0;
        /// How fast they walk.
        speed: f32 = 3.5, "m/s", 0.1..=300.0;
        /// How much biting one takes.
        health: f32 = 120.0, "health", 1.0..=1e7;
        /// How fast wounds heal.
        healing: f32 = 2.0, "health/s", 0.0..=1e6;
        /// What a swing does to each slime that he touches.
        damage: f32 = 8.0, "health", 0.0..=1e6;
        /// The time between swings.
        cooldown: f32 = 0.8, "s", 0.05..=3600.0;
        /// How far from the castle they go after slimes.
        guard_radius: f32 = 12.0, "m", 0.0..=10_000.0;
    }
}

settings! {
    /// A `[slimes.kinds.NAME]` table: one kind of slime.
    pub struct SlimeKind {
        /// The first wave that has any.
        from_wave: u32 = 1, "wave", 1.0..=1000.0;
        /// How many come in that wave.
        count: f32 = 6.0, "slimes", 0.0..=10_000.0;
        /// How many more come in each later wave.
        count_step: f32 = 4.0, "slimes", 0.0..=10_000.0;
        /// How much it takes to kill one in its first wave.
        health: f32 = 10.0, "health", 0.1..=1e7;
        /// How much tougher, and harder of bite, each wave is than the one before.
        growth: f32 = 1.05, "times", 1.0..=10.0;
        /// The share of a sword's damage that its hide shrugs off.
        hide: f32 = 0.0, "share", 0.0..=1.0;
        /// What a bite does in its first wave.
        bite: f32 = 2.0, "health", 0.0..=1e6;
        /// The time between bites.
        cooldown: f32 = 1.0, "s", 0.05..=3600.0;
        /// How far it notices workers and swordsmen.
        sight: f32 = 6.0, "m", 0.0..=10_000.0;
        /// Its size.
        radius: f32 = 0.55, "m", 0.05..=100.0;
        /// How fast it crawls.
        speed: f32 = 2.8, "m/s", 0.1..=300.0;
        /// Its colour, as in CSS.
        colour: Colour = Colour([0x6f, 0xd6, 0xe8]);
    }
}

/// All the tables of a slime level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SlimeRules {
    /// The castle, the gold and the waves.
    pub meadow: MeadowSettings,
    /// The towers.
    pub towers: TowerSettings,
    /// The workers.
    pub worker: WorkerSettings,
    /// The swordsmen.
    pub swordsman: SwordsmanSettings,
    /// The kinds of slime, with their names.
    pub kinds: Vec<(String, SlimeKind)>,
    /// How all of them move.
    pub mode: Mode,
}
