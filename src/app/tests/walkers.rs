//! Picking, sending and tuning crowds.

use super::*;

#[test]
fn a_click_sends_only_the_crowd_of_the_picked_walker() {
    let text = "[[crowd]]\nplaces = [[-4, 0]]\ntarget = [-4, 0]\n[[crowd]]\nplaces = [[4, 0]]\ntarget = [4, 0]";
    let mut user = User::opens(Source::from_text("two.toml", text), false);
    user.finds("Keys");
    for place in [Vec2::Y * 3.0, Vec2::X * 4.0, Vec2::new(2.0, 3.0)] {
        let point = user.session().views()[0].to_screen(place);
        user.clicks_at(point);
        user.finds("Keys");
    }
    user.finds("m, straight");
    let targets: Vec<_> =
        user.session().round().sim().crowd().walkers().iter().map(|walker| walker.target.unwrap()).collect();
    assert!(targets[0] == Vec2::X * -4.0 && targets[1].distance(Vec2::new(2.0, 3.0)) < 1.5, "{targets:?}");
}

#[test]
fn a_behaviour_is_added_in_the_panel_without_a_restart() {
    let mut user = User::opens(Source::open("flock").unwrap(), false);
    user.waits(1.0);
    user.taps(KeyCode::KeyT);
    user.clicks("Add a behaviour");
    user.waits(0.1);
    let round = user.session().round();
    assert!(round.steps() > 60 && round.sim().crowd().groups()[0].behaviours.len() == 4);
}
