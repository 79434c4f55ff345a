//! Real gamepads. They can come and go at any time, and none is needed.

use bevy::prelude::*;
use gilrs::{Axis, EventType, GamepadId, Gilrs, GilrsBuilder};

use super::pad::{Button, Pad};

struct Pads {
    all: Gilrs,
    last_touched: Option<GamepadId>,
}

pub fn plugin(app: &mut App) {
    if let Ok(all) = GilrsBuilder::new().with_force_feedback(false).build() {
        app.insert_non_send(Pads { all, last_touched: None }).add_systems(PreUpdate, poll);
    }
}

fn button_of(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button::*;
    Some(match button {
        South => Button::A,
        East => Button::B,
        West => Button::X,
        North => Button::Y,
        LeftTrigger => Button::LeftBumper,
        RightTrigger => Button::RightBumper,
        Select => Button::Back,
        Start => Button::Start,
        DPadUp => Button::Up,
        DPadDown => Button::Down,
        DPadLeft => Button::Left,
        DPadRight => Button::Right,
        _ => return None,
    })
}

fn poll(mut pads: NonSendMut<Pads>, mut pad: ResMut<Pad>, window: Single<&Window>) {
    while let Some(event) = pads.all.next_event() {
        match event.event {
            // Unlike keys, a pad reaches every program at once.
            EventType::ButtonPressed(button, _) if window.focused => pad.presses.extend(button_of(button)),
            EventType::ButtonChanged(..) | EventType::AxisChanged(..) => pads.last_touched = Some(event.id),
            _ => {}
        }
    }
    let held = pads.last_touched.filter(|_| window.focused).and_then(|id| pads.all.connected_gamepad(id));
    let pull = |trigger| held.and_then(|held| held.button_data(trigger).map(|data| data.value())).unwrap_or(0.0);
    pad.stick = held.map_or(Vec2::ZERO, |held| Vec2::new(held.value(Axis::LeftStickX), held.value(Axis::LeftStickY)));
    (pad.throttle, pad.brake) = (pull(gilrs::Button::RightTrigger2), pull(gilrs::Button::LeftTrigger2));
    pad.handbrake = held.is_some_and(|held| held.is_pressed(gilrs::Button::South));
}
