//! The components that a theme's parts stand for.

mod bar;
mod image;
mod panels;
mod plate;
mod prompt;
mod ring;
mod text;

use std::sync::Arc;

use super::{Component, component::with_state};
use crate::theme::{
    Library, Table,
    components::{Entry, Part},
};

/// What a `Part::Custom` holds.
type Factory = Box<dyn Fn() -> Box<dyn Component> + Send + Sync>;

pub fn build(part: &Part) -> Option<Box<dyn Component>> {
    Some(match part {
        Part::Bar(bar) => with_state(bar, bar::draw),
        Part::Ring(ring) => with_state(ring, ring::draw),
        Part::Image(image) => with_state(image, image::draw),
        Part::Text(text) => {
            with_state(text, |text, state, frame| _ = text::draw(text, state, frame, 1.0))
        }
        Part::Tips(tips) => with_state(tips, text::draw_tips),
        Part::Plate(plate) => with_state(plate, plate::draw),
        Part::Panels(panels) => with_state(panels, panels::draw),
        Part::Prompt(text) => with_state(text, prompt::draw),
        Part::Custom(factory) => factory.downcast_ref::<Factory>()?(),
    })
}

impl Library {
    /// Lets themes say `type = "NAME"`, where `name` is in lower case with underscores. `read` takes
    /// the settings from the theme, and `make` makes a component of them for each window.
    #[must_use]
    pub fn component<Settings: Send + Sync + 'static, C: Component + 'static>(
        self,
        name: &'static str,
        read: fn(&mut Table<'_>) -> Settings,
        make: fn(&Settings) -> C,
    ) -> Self {
        let reader = move |table: &mut Table<'_>| {
            let settings = read(table);
            let factory: Factory = Box::new(move || Box::new(make(&settings)));
            Entry::Drawn(Part::Custom(Arc::new(factory)))
        };
        self.with_reader(name, Arc::new(reader))
    }
}
