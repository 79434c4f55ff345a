//! One car at a time.

use jaywalk::{
    Vec2,
    drivers::{Profile, State},
    keys::{Kind, Settings},
    lab::Metric,
    level::{Level, Source},
    round::Round,
};

use crate::support::*;

fn laps(profile: &str, top: &str, seconds: f64) -> Vec<Sample> {
    track(&format!("{top}\n{}{}", ring(), car(profile, [2.0, 1.25], "east", &[])), seconds)
}

fn on_foot(at: [f32; 2], more: &str) -> String {
    format!("[player]\nat = {at:?}\non_foot = true\n{more}\n")
}

fn down_the_street(profile: &str) -> String {
    street() + &car(profile, [1.0, 2.25], "east", &[[20.0, 2.25]])
}

#[test]
fn only_safe_drivers_slow_for_corners_and_nobody_meets_a_wall() {
    for (profile, top) in DRIVERS {
        let shares: Vec<_> = laps(profile, "", 90.0)[600..].iter().map(|sample| sample.speed / top).collect();
        assert!((0.95..1.05).contains(&most(shares.clone())));
        assert!(if profile == "safe" { 0.3..0.5 } else { 0.7..1.0 }.contains(&least(shares)), "{profile}");
        assert_eq!(worst(&measure(&(ring() + &traffic(profile, 1)), 3, 300.0), Metric::Contacts), 0.0, "{profile}");
    }
}

#[test]
fn force_is_clamped_and_is_all_that_moves_a_car() {
    for mass in [1200.0, 2400.0] {
        let track = laps("safe", &format!("[profiles.safe]\nmass = {mass}"), 60.0);
        assert!((6000.0..9000.5).contains(&most(track.iter().map(|sample| sample.force.length()))));
        assert!(
            track
                .windows(2)
                .all(|pair| ((pair[1].velocity - pair[0].velocity) * 60.0 - pair[1].force / mass).length() < 0.01)
        );
    }
}

#[test]
fn safe_drivers_sway_slightly_and_the_others_wildly() {
    for (profile, _) in DRIVERS {
        let track = track(&(map(&[".".repeat(60)]) + &car(profile, [1.0, 1.25], "east", &[])), 40.0);
        let sides = || track.iter().map(|sample| sample.place.y);
        assert!(
            if profile == "safe" { 0.1..0.5 } else { 1.0..2.5 }.contains(&(most(sides()) - least(sides()))),
            "{profile}"
        );
    }
}

#[test]
fn cars_neither_spin_nor_crab() {
    assert_car_like(&laps("safe", "", 90.0));
}

#[test]
fn the_step_rate_does_not_change_the_drive() {
    for (profile, _) in DRIVERS {
        let ways = [10, 30, 60, 240].map(|rate| length(&laps(profile, &format!("rate = {rate}"), 90.0)));
        assert!(most(ways) < 1.05 * least(ways), "{profile}: {ways:?}");
    }
}

#[test]
fn a_safe_driver_stops_for_someone_in_its_lane_and_then_drives_on() {
    let walker = "[[crowd]]\nplaces = [[11, 2.25]]\ntarget = [11, 3.2]\nspeed = 0.1";
    for someone in [on_foot([11.0, 2.25], "route = [[11, 3.2]]\nwait = 20"), walker.into()] {
        let text = down_the_street("safe") + &someone;
        let track = track(&text, 70.0);
        assert!(
            track.iter().any(|sample| sample.speed < 0.1 && sample.state == State::Braking && sample.place.x > 95.0)
        );
        assert!(end(&track).place.x > 190.0);
        assert_eq!(worst(&measure(&text, 1, 70.0), Metric::Contacts), 0.0);
    }
}

#[test]
fn a_safe_driver_slows_for_someone_on_the_kerb_but_does_not_stop() {
    let track = track(&(down_the_street("safe") + &on_foot([11.0, 2.7], "")), 40.0);
    assert!((3.0..5.0).contains(&least(
        track.iter().filter(|sample| (60.0..130.0).contains(&sample.place.x)).map(|sample| sample.speed)
    )));
}

#[test]
fn a_reckless_driver_does_not_brake_for_the_player() {
    let track = track(&(down_the_street("reckless") + &on_foot([11.0, 2.25], "")), 15.0);
    assert!(
        least(track.iter().filter(|sample| (60.0..106.0).contains(&sample.place.x)).map(|sample| sample.speed)) > 9.0
    );
}

#[test]
fn a_hunter_leads_a_walking_player_hits_once_and_returns_to_the_road() {
    let text = street() + &car("murderous", [1.0, 2.25], "east", &[]) + &on_foot([9.0, 3.1], "route = [[20, 3.1]]");
    assert_eq!(figure(&measure(&text, 1, 14.0), "murderous", Metric::PlayerHits), 1.0);
    let last = end(&track(&text, 14.0));
    assert!(last.state == State::Cruising && (last.place.y + 20.0).abs() < 5.0, "{last:?}");
}

#[test]
fn a_hunter_ignores_what_it_cannot_see() {
    let hidden = map(&[".".repeat(20), "#".repeat(20), ",".repeat(20)]) + &car("murderous", [1.0, 1.25], "east", &[]);
    let looking_away = street() + &car("murderous", [8.0, 2.25], "east", &[]);
    for (text, at) in [(hidden, [9.0, 3.0]), (looking_away, [6.0, 3.0])] {
        assert_eq!(end(&track(&text, 8.0)).place, end(&track(&(text + &on_foot(at, "")), 8.0)).place);
    }
}

#[test]
fn a_hunter_searches_where_it_lost_the_player() {
    let text = map(&["............", "######,#####", "######,#####", "######,#####"])
        + &car("murderous", [2.0, 1.25], "east", &[]);
    let track = track(&(text + &on_foot([7.0, 1.3], "route = [[7, 4]]\nwait = 0.8\nwalk_speed = 9")), 6.0);
    assert!(track.iter().any(|sample| sample.state == State::Searching));
}

#[test]
fn every_driver_steers_round_an_obstacle_and_parks() {
    for (profile, _) in DRIVERS {
        let text = down_the_street(profile) + "[[obstacle]]\nat = [8.5, 2.25]\nsize = [4.2, 1.8]";
        assert_eq!(worst(&measure(&text, 1, 50.0), Metric::Contacts), 0.0, "{profile}");
        let last = end(&track(&text, 50.0));
        assert!(
            last.state == State::Parked && last.place.distance(Vec2::new(200.0, -22.5)) < 1.0,
            "{profile}: {last:?}"
        );
    }
}

#[test]
fn wandering_covers_the_town() {
    let track = track(&(grid(3) + &traffic("safe", 1)), 1800.0);
    let tiles: std::collections::HashSet<_> =
        track.iter().map(|sample| (sample.place / 10.0).round().as_ivec2()).collect();
    assert_eq!(tiles.len(), grid(3).matches('.').count());
}

#[test]
fn a_car_takes_the_same_turns_in_every_mode() {
    let turns = |mode: &str| {
        let mut tiles: Vec<_> = track(&format!("mode = '{mode}'\n{}{}", grid(3), traffic("safe", 1)), 200.0)
            .iter()
            .map(|sample| (sample.place / 10.0).round())
            .collect();
        tiles.dedup();
        tiles[..100].to_vec()
    };
    assert_eq!(turns("force"), turns("kinematic"));
    assert_eq!(turns("force"), turns("naive"));
}

#[test]
fn kinematic_cars_have_no_momentum_and_keep_off_the_walls() {
    let outcome =
        measure(&format!("mode = 'kinematic'\n{}{}", ring(), car("safe", [3.0, 1.25], "east", &[])), 1, 120.0);
    assert_near(figure(&outcome, "safe", Metric::PeakAcceleration), 8.0 * 60.0, 1.0);
    assert_eq!(worst(&outcome, Metric::Contacts), 0.0);
}

#[test]
fn a_kinematic_car_is_an_obstacle_to_a_dynamic_one() {
    let parked = car("safe", [4.0, 2.25], "east", &[[4.0, 2.25]]) + "mode = 'kinematic'\n";
    let tracks =
        tracks(&(down_the_street("reckless") + &parked + "[profiles.reckless]\nlook_ahead = 0\nsway = 0"), 4.0);
    assert!(
        tracks[0]
            .iter()
            .zip(&tracks[1])
            .any(|(rammer, parked)| rammer.shape.gap(&parked.shape).0 < 0.1 && rammer.speed < 5.0)
    );
    assert!(length(&tracks[1]) < 0.5);
}

#[test]
fn every_profile_key_that_is_not_paint_changes_the_run() {
    let hash = |sets: &[String], seed| {
        // In this town the hunters are out from the start.
        let town = Source::from_text("town.toml", include_str!("../released/0.1.0/crosswalk.toml"));
        let source = Source { sets: sets.to_vec(), ..town };
        let mut round =
            Round::new(Level::new(source.with("player.on_foot=true").with("lights=[{at=[7, 8]}]")).unwrap(), seed);
        advance(&mut round, 100.0);
        round.state_hash()
    };
    let walking = ["player.route=[[12, 8], [17, 8], [17, 4], [17, 8]]".to_owned(), "player.loop=true".to_owned()];
    // Several seeds, because some keys matter only if a hunt comes about.
    let usual: Vec<_> = (0..12).map(|seed| hash(&walking, seed)).collect();
    for (index, key) in
        Profile::KEYS.iter().enumerate().filter(|(_, key)| matches!(key.kind, Kind::Flag | Kind::Number))
    {
        let factor = match key.name {
            "hunt_time" => 0.1,
            // A second hunt is rare so soon after the first.
            "hunt_rest" => 50.0,
            _ => 0.6,
        };
        let changed = [("safe", Profile::safe()), ("murderous", Profile::murderous())].map(|(name, profile)| {
            let value = &profile.values()[index];
            let other = value
                .as_bool()
                .map_or_else(|| (value.as_f64().unwrap() * factor).to_string(), |flag| (!flag).to_string());
            format!("profiles.{name}.{}={other}", key.name)
        });
        let sets = [&walking[..], &changed].concat();
        assert!(usual.iter().zip(0..).any(|(&usual, seed)| hash(&sets, seed) != usual), "{} does nothing", key.name);
    }
}
