//! A gamepad, from its sticks and buttons to the round and the cards.

use super::*;
use crate::{
    app::input::{Button, Pad},
    games::slimes::Item,
    sim::Keys,
};

impl User {
    fn pad(&mut self) -> &mut Pad {
        self.app.world_mut().resource_mut::<Pad>().into_inner()
    }

    fn presses(&mut self, buttons: &[Button]) {
        for &button in buttons {
            self.pad().presses.push(button);
            self.frame(Vec::new());
        }
    }

    fn holds(&mut self, stick: Vec2, throttle: f32, brake: f32) -> Keys {
        (self.pad().stick, self.pad().throttle, self.pad().brake) = (stick, throttle, brake);
        self.waits(0.1);
        self.session().keys.unwrap_or_default()
    }
}

fn in_a_field() -> User {
    User::opens(Source::from_text("field.toml", "[player]\nat = [0, 0]"), false)
}

#[test]
fn the_wheel_and_the_pedals_are_analogue_and_a_pad_at_rest_does_nothing() {
    let mut user = in_a_field();
    user.holds(Vec2::new(0.08, -0.05), 0.05, 0.1);
    assert_eq!(user.session().keys, None);
    let wheel = [-1.0, -0.5, 0.3, 0.6, 1.0].map(|x| user.holds(Vec2::new(x, 0.3), 0.0, 0.0).right);
    assert!(wheel.is_sorted_by(|a, b| a < b) && wheel[0] == -1.0 && wheel[4] == 1.0 && wheel[2] < 0.15, "{wheel:?}");
    assert_eq!(user.holds(Vec2::ZERO, 1.0, 1.0).up, -1.0);
    let [half, full] = [0.56, 1.0].map(|throttle| {
        user.holds(Vec2::ZERO, throttle, 0.0);
        user.waits(5.0);
        user.session().round().sim().bodies()[0].chassis.velocity.length()
    });
    assert!((half / full - 0.5).abs() < 0.05, "{half} {full}");
}

#[test]
fn x_gets_out_and_the_stick_then_walks_in_any_direction() {
    let mut user = in_a_field();
    user.presses(&[Button::X]);
    user.holds(Vec2::new(-0.6, -0.8), 1.0, 0.0);
    user.waits(1.0);
    let (_, player) = user.session().round().sim().player().unwrap();
    assert!(player.is_on_foot() && player.chassis.velocity.normalize().dot(Vec2::new(-0.6, -0.8)) > 0.99);
}

#[test]
fn a_pad_alone_picks_a_level_starts_it_shops_pauses_and_quits() {
    use Button::*;
    let mut user = User::opens(Source::open("seek").unwrap(), true);
    user.presses(&[Down, A]);
    for _ in 0..user.session().menu.shelf.iter().position(|entry| entry.address() == "slimes").unwrap() {
        // A stick that is held moves the cursor once.
        user.holds(Vec2::X, 0.0, 0.0);
        user.holds(Vec2::ZERO, 0.0, 0.0);
    }
    user.presses(&[A]);
    user.finds("Start  (A)");
    user.presses(&[A, Left, Y]);
    user.waits(0.1);
    assert!(
        matches!(user.session().round().game(), Game::Slimes(game) if game.wave == 1 && game.owned(Item::Worker) == 1)
    );
    user.presses(&[Start, B]);
    assert_eq!(user.session().screen, Screen::Playing);
    user.presses(&[Start, Up, A]);
    assert!(user.session().has_quit);
}
