//! The rules of both games.

use jaywalk::{
    drivers::State,
    games::{
        Game, Medal,
        biscuits::BiscuitRun,
        slimes::{Item, SlimeDefence},
    },
    level::{Level, Source},
    round::{Action, Input, Round},
    sim::Keys,
};

use crate::support::*;

fn biscuits(round: &Round) -> &BiscuitRun {
    let Game::Biscuits(game) = round.game() else { panic!("not a biscuit run") };
    game
}

fn slimes(round: &Round) -> &SlimeDefence {
    let Game::Slimes(game) = round.game() else { panic!("not slime defence") };
    game
}

fn hold(round: &mut Round, keys: Keys, seconds: f32) {
    (0..(seconds * 60.0) as u32).for_each(|_| round.step(&Input { keys: Some(keys), actions: Vec::new() }));
}

const FORWARDS: Keys = Keys { right: 0.0, up: 1.0, handbrake: false };

/// The player at the bakery, with doors along the pavement.
fn bakery_street(player: &str, more: &str) -> String {
    format!(
        "{}[player]\nat = [10, 2.25]\n{player}\n[biscuits]\nbakery = [10, 2.25]\ndoors = [[12, 2.25]]\ngrace = 1\n{more}",
        street()
    )
}

fn siege(sets: &[&str]) -> Round {
    Round::new(
        Level::new(sets.iter().fold(Source::open("slimes").unwrap(), |source, set| source.with(set))).unwrap(),
        1,
    )
}

#[test]
fn each_box_loaded_multiplies_the_pay() {
    let round = after(&bakery_street("on_foot = true\nroute = [[12, 2.25]]\nwait = 2.2", ""), 10.0);
    assert_eq!((biscuits(&round).delivered, biscuits(&round).score), (3, 900));
}

#[test]
fn a_hit_spills_the_load_and_costs_one_life() {
    let text = bakery_street("on_foot = true", &(car("murderous", [4.0, 2.25], "east", &[])));
    let round = after(&text, 8.0);
    assert_eq!((biscuits(&round).lives, biscuits(&round).spilled), (2, 5));
}

#[test]
fn the_player_is_not_hit_during_the_grace_time() {
    let text =
        bakery_street("on_foot = true", &(car("reckless", [8.0, 2.25], "east", &[]) + "[profiles.reckless]\nsway = 0"))
            .replace("grace = 1", "grace = 9");
    assert_eq!(worst(&measure(&text, 1, 6.0), jaywalk::lab::Metric::PlayerHits), 1.0);
    assert_eq!(biscuits(&after(&text, 6.0)).lives, 3);
}

#[test]
fn a_near_miss_pays_once() {
    let text =
        bakery_street("on_foot = true", &(car("reckless", [4.0, 2.25], "east", &[]) + "[profiles.reckless]\nsway = 0"))
            .replace("at = [10, 2.25]", "at = [10, 2.45]");
    let round = after(&text, 9.0);
    assert_eq!((biscuits(&round).near_misses, biscuits(&round).score, biscuits(&round).lives), (1, 75, 3));
}

#[test]
fn the_round_ends_with_the_clock() {
    let text = bakery_street("", "clock = 5");
    assert!(!after(&text, 4.9).game().is_over() && after(&text, 5.1).game().is_over());
}

/// The van at rest, 20 m short of someone who stands in its lane and does not dodge.
fn drive_at_someone(rules: &str) -> Round {
    let person = "[[crowd]]\nplaces = [[12, 2.25]]\ngive_way = false";
    let mut round = after(
        &bakery_street("", &format!("max_load = 1\npay = 500\n{rules}\n{person}"))
            .replace("doors = [[12,", "doors = [[10.5,"),
        1.0,
    );
    hold(&mut round, FORWARDS, 3.0);
    round
}

#[test]
fn knocking_someone_over_costs_points_and_time_once() {
    let (free, fined) = (drive_at_someone(""), drive_at_someone("fine = 120\nfine_time = 7"));
    let (free, fined) = (biscuits(&free), biscuits(&fined));
    assert_eq!((free.knocked_over, free.score, fined.knocked_over, fined.score), (1, 500, 1, 380));
    assert!((free.time_left - fined.time_left - 7.0).abs() < 0.01);
    assert_eq!(biscuits(&drive_at_someone("fine = 9000")).score, 0);
}

#[test]
fn the_player_is_not_fined_for_someone_whom_another_car_knocks_over() {
    let others =
        car("reckless", [4.0, 2.25], "east", &[]) + "[[crowd]]\nplaces = [[7, 2.25]]\ngive_way = false\nradius = 2";
    let mut round = after(
        &bakery_street("", &format!("fine_time = 7\n{others}")).replace("]\nat = [10, 2.25]", "]\nat = [10, 1.75]"),
        0.0,
    );
    let mut has_fallen = false;
    for _ in 0..360 {
        round.step(&Input::default());
        has_fallen |= round.sim().crowd().walkers()[0].state == State::Fallen;
    }
    assert!(has_fallen && biscuits(&round).knocked_over == 0);
}

#[test]
fn during_the_calm_hits_and_knocks_are_only_warnings() {
    let hunted = bakery_street("on_foot = true", &format!("calm = 20\n{}", car("murderous", [4.0, 2.25], "east", &[])));
    assert!(worst(&measure(&hunted, 1, 8.0), jaywalk::lab::Metric::PlayerHits) >= 1.0);
    assert_eq!(biscuits(&after(&hunted, 8.0)).lives, 3);
    let round = drive_at_someone("calm = 20\nfine = 120");
    assert_eq!((biscuits(&round).knocked_over, biscuits(&round).score), (1, 500));
}

#[test]
fn wild_drivers_come_out_in_order_after_the_calm_by_score_and_by_time() {
    let parked = [("safe", 2), ("reckless", 4), ("murderous", 6), ("reckless", 8)].map(|(profile, x)| {
        format!("[[car]]\nprofile = '{profile}'\nat = [{x}, 1.75]\nheading = 'west'\nparked = true\n")
    });
    let out = |rules: &str, seconds| {
        let player = "on_foot = true\nroute = [[12, 2.25]]\nwait = 2.2";
        let round = after(&bakery_street(player, &format!("calm = 12\n{rules}\n{}", parked.concat())), seconds);
        assert_eq!(biscuits(&round).score, 900);
        [0, 1, 2, 3].map(|id| round.sim().bodies()[id].state != State::Parked)
    };
    assert_eq!(out("", 13.0), [false; 4]);
    assert_eq!(out("wild_points = 100", 11.0), [false; 4]);
    assert_eq!(out("wild_points = 1000", 13.0), [false, true, false, false]);
    assert_eq!(out("wild_points = 900", 13.0), [false, true, true, false]);
    assert_eq!(out("wild_time = 1", 14.5), [false, true, true, true]);
}

#[test]
fn a_score_wins_the_best_medal_that_it_reaches() {
    let level = |medals: &str| Level::parse(&bakery_street("", &format!("[medals]\n{medals}")));
    let medals = level("bronze = 10\nsilver = 20\ngold = 30").unwrap().medals.unwrap();
    let won = [9, 10, 29, 30].map(|score| medals.won_by(score));
    assert_eq!(won, [None, Some(Medal::Bronze), Some(Medal::Silver), Some(Medal::Gold)]);
    assert_eq!([10, 30].map(|score| medals.next_after(score)), [Some((Medal::Silver, 20)), None]);
    let report = level("bronze = 10\nsilver = 20\ngold = 20").unwrap_err().to_string();
    assert!(report.contains("`gold` must be more than `silver`"), "{report}");
}

#[test]
fn the_van_grips_but_slides_under_the_handbrake() {
    let slip = |handbrake| {
        let mut round = after("[player]\nat = [0, 0]", 0.0);
        hold(&mut round, FORWARDS, 4.0);
        hold(&mut round, Keys { right: 1.0, up: 1.0, handbrake }, 0.6);
        let van = round.sim().bodies()[0].chassis;
        van.shape.axis.angle_to(van.velocity).abs()
    };
    assert!(slip(false) < 0.1 && slip(true) > 0.4, "{} {}", slip(false), slip(true));
}

#[test]
fn the_van_has_momentum_only_in_force_mode() {
    for (mode, speed) in [("force", 0.1..2.0), ("kinematic", 15.9..16.1)] {
        let mut round = after(&format!("mode = '{mode}'\n[player]\nat = [0, 0]"), 0.0);
        hold(&mut round, FORWARDS, 0.1);
        assert!(speed.contains(&round.sim().bodies()[0].chassis.velocity.x));
    }
}

#[test]
fn the_player_gets_out_walks_and_gets_in_only_beside_the_van() {
    let mut round = after(&bakery_street("", ""), 0.0);
    round.act(&Action::Door).unwrap();
    hold(&mut round, Keys { up: -1.0, ..FORWARDS }, 1.5);
    assert!(round.act(&Action::Door).is_err() && round.sim().empty_van().is_some());
    hold(&mut round, FORWARDS, 1.6);
    round.act(&Action::Door).unwrap();
    assert!(!round.sim().player().unwrap().1.is_on_foot() && round.sim().bodies().len() == 1);
}

#[test]
fn buying_without_gold_gives_a_notice_that_passes() {
    let mut round = siege(&["slimes.gold=0"]);
    round.step(&Input { keys: None, actions: vec![Action::Buy(Item::Swordsman)] });
    assert_eq!(round.news().notice.as_ref().unwrap().0, "Not enough gold");
    advance(&mut round, 3.0);
    assert!(round.news().notice.is_none() && slimes(&round).owned(Item::Swordsman) == 0);
}

#[test]
fn home_takes_workers_out_of_the_crowd_stops_the_gold_and_speeds_the_towers() {
    let mut round = siege(&["slimes.gold=500", "slimes.first_wave=500", "slimes.taxes=0"]);
    (0..5).for_each(|_| round.act(&Action::Buy(Item::Worker)).unwrap());
    let (gold, rate) = (slimes(&round).gold, slimes(&round).tower_rate());
    advance(&mut round, 20.0);
    assert!(slimes(&round).gold > gold && round.sim().crowd().walkers().len() == 5);
    round.act(&Action::Home(true)).unwrap();
    let gold = slimes(&round).gold;
    advance(&mut round, 20.0);
    assert!(
        slimes(&round).gold == gold && slimes(&round).tower_rate() > rate && round.sim().crowd().walkers().is_empty()
    );
}

#[test]
fn calling_the_next_wave_brings_it_now_with_the_gold_that_waiting_would_have() {
    let mut waits = siege(&["slimes.gold=500", "slimes.first_wave=200"]);
    (0..8).for_each(|_| waits.act(&Action::Buy(Item::Worker)).unwrap());
    advance(&mut waits, 20.0);
    let (mut calls, before) = (waits.clone(), slimes(&waits).gold);
    calls.step(&Input { keys: None, actions: vec![Action::NextWave] });
    advance(&mut waits, 180.1);
    assert_eq!((slimes(&calls).wave, slimes(&waits).wave), (1, 1));
    let share = (slimes(&calls).gold - before) / (slimes(&waits).gold - before);
    assert!((0.9..1.1).contains(&share), "{share}");
    assert_eq!(calls.act(&Action::NextWave), Err("Beat this wave first"));
}

#[test]
fn a_huge_wave_waits_its_turn_and_only_the_front_row_bites() {
    let mut round = siege(&["slimes.kinds.blob.count=900", "slimes.castle_health=1e6", "slimes.wave_time=3600"]);
    advance(&mut round, 70.0);
    let health = slimes(&round).castle_health;
    advance(&mut round, 10.0);
    assert!((150..=246).contains(&round.sim().crowd().walkers().len()) && slimes(&round).slimes_left() > 600);
    let biters = (health - slimes(&round).castle_health) / 10.0 / 2.0;
    assert!((10.0..100.0).contains(&biters), "{biters}");
}

#[test]
fn the_castle_falls_in_force_mode_too() {
    let mut round = siege(&["mode=force"]);
    advance(&mut round, 330.0);
    assert!(round.game().is_over() && round.sim().rapier_bodies() > 5);
}

#[cfg(feature = "cli")]
mod balance {
    use std::sync::Arc;

    use jaywalk::{
        games::{biscuits::Nerve, slimes::Bot},
        lab::balance::*,
    };
    use rayon::prelude::*;
    use strum::VariantArray;

    use super::*;

    #[test]
    fn the_bots_reach_the_waves_that_the_level_is_tuned_for() {
        let level = Arc::new(Level::load("slimes").unwrap());
        for (&bot, wave) in Bot::VARIANTS.iter().zip([3, 5, 6, 11, 11, 20]) {
            let waves = Waves::of((0..15).into_par_iter().map(|seed| defend(&level, bot, seed).unwrap()).collect());
            assert!(waves.median_wave.abs_diff(wave) <= 1 && waves.max_wave <= 22, "{bot}: {waves:?}");
        }
    }

    fn shifts(source: Source, nerve: Nerve, seeds: std::ops::Range<u64>) -> Shifts {
        let level = Arc::new(Level::new(source).unwrap());
        Shifts::of(&seeds.into_par_iter().map(|seed| deliver(&level, nerve, seed).unwrap()).collect::<Vec<_>>())
    }

    #[test]
    fn a_watchful_courier_lasts_longer_and_scores_clearly_more_than_a_blind_one() {
        let [blind, watchful] = [Nerve::IgnoresTraffic, Nerve::WatchesTraffic]
            .map(|nerve| shifts(Source::open("crosswalk").unwrap(), nerve, 0..16));
        let both = format!("{blind:?} {watchful:?}");
        assert!(
            watchful.mean_seconds > 1.3 * blind.mean_seconds && watchful.mean_score > 1.4 * blind.mean_score,
            "{both}"
        );
        assert!(
            blind.rounds_hit > 2.0 / 3.0 && watchful.delivered_share > 0.5 && watchful.scares_a_minute > 3.0,
            "{both}"
        );
        assert_eq!(watchful.rounds_stuck, 0.0);
    }

    #[test]
    fn a_watchful_courier_wins_a_medal_in_the_other_towns() {
        for name in ["market", "bypass"] {
            let watchful = shifts(Source::open(name).unwrap(), Nerve::WatchesTraffic, 0..4);
            let medal = Level::load(name).unwrap().medals.unwrap().won_by(watchful.mean_score as u32);
            assert!(medal.is_some() && watchful.rounds_stuck == 0.0, "{name}: {watchful:?}");
        }
    }

    #[test]
    fn a_courier_gets_round_a_car_that_stands_in_its_lane_and_one_that_is_walled_in_counts_as_stuck() {
        let shift = |more: &str| {
            let text = bakery_street("", &format!("clock = 70\ntime_bonus = 0\n{more}")).replace("[[12,", "[[17,");
            shifts(Source::from_text("a.toml", &text), Nerve::WatchesTraffic, 0..1)
        };
        let passes = shift("[[car]]\nat = [13, 2.25]\nheading = 'west'\nparked = true");
        assert!(passes.deliveries >= 3.0 && passes.rounds_hit == 0.0 && passes.rounds_stuck == 0.0, "{passes:?}");
        let walls = [9.4, 10.6].map(|x| format!("[[obstacle]]\nat = [{x}, 2]\nsize = [1, 30]\n")).concat();
        let walls = walls + &[1.8, 2.7].map(|y| format!("[[obstacle]]\nat = [10, {y}]\nsize = [12, 1]\n")).concat();
        assert_eq!(shift(&walls).rounds_stuck, 1.0);
    }

    #[test]
    fn a_courier_edges_out_from_among_people_who_stand_round_the_van_and_knocks_nobody_over() {
        let town = bakery_street("", "clock = 70\ntime_bonus = 0");
        let van = level(&town).setup.player.unwrap().car.position;
        let ring = [-2.9f32, 2.9]
            .into_iter()
            .flat_map(|x| (-2..=2i8).map(move |y| van + jaywalk::Vec2::new(x, 0.85 * f32::from(y))));
        let places: Vec<_> = ring.map(|place| [place.x / 10.0, -place.y / 10.0]).collect();
        let text = format!("{town}\n[[crowd]]\nplaces = {places:?}").replace("[[12,", "[[17,");
        let shift = deliver(&Arc::new(level(&text)), Nerve::WatchesTraffic, 0).unwrap();
        assert!(shift.delivered > 0 && shift.knocked_over == 0 && !shift.was_stuck, "{shift:?}");
    }
}
