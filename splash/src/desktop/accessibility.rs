//! Progress, status and prompts for screen readers, through AccessKit.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use accesskit::{
    ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, Live, Node, NodeId, Role,
    TreeId, TreeInfo, TreeUpdate,
};
use accesskit_winit::Adapter;
use winit::{event::WindowEvent, event_loop::ActiveEventLoop, window::Window};

use crate::{
    screen::{Screen, Snapshot},
    transition::percent,
};

/// A game may change its status a hundred times a second, which nobody can listen to.
const INTERVAL: Duration = Duration::from_millis(500);

const WINDOW: NodeId = NodeId(0);
const BAR: NodeId = NodeId(1);
const STATUS: NodeId = NodeId(2);
const PROMPT: NodeId = NodeId(3);

pub struct Accessible {
    adapter: Adapter,
    listener: Listener,
    next_update: Duration,
}

/// Whether a screen reader is listening. Until one is, no tree is built.
#[derive(Clone, Default)]
struct Listener(Arc<AtomicBool>);

impl ActivationHandler for Listener {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.0.store(true, Relaxed);
        None
    }
}

impl DeactivationHandler for Listener {
    fn deactivate_accessibility(&mut self) {
        self.0.store(false, Relaxed);
    }
}

impl ActionHandler for Listener {
    /// No node offers an action.
    fn do_action(&mut self, _: ActionRequest) {}
}

impl Accessible {
    /// `window` must not have been shown yet.
    pub fn new(event_loop: &ActiveEventLoop, window: &Window) -> Self {
        let listener = Listener::default();
        let shared = || listener.clone();
        let adapter =
            Adapter::with_direct_handlers(event_loop, window, shared(), shared(), shared());
        Self { adapter, listener, next_update: Duration::ZERO }
    }

    pub fn handle_event(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    pub fn update(&mut self, now: Duration, title: &str, snapshot: &Snapshot, screen: &Screen) {
        if self.listener.0.load(Relaxed) && now >= self.next_update {
            self.next_update = now + INTERVAL;
            self.adapter.update_if_active(|| tree(title, snapshot, screen));
        }
    }
}

fn tree(title: &str, snapshot: &Snapshot, screen: &Screen) -> TreeUpdate {
    let mut window = Node::new(Role::Window);
    window.set_label(title);
    window.set_children([BAR, STATUS, PROMPT]);

    let mut bar = Node::new(Role::ProgressIndicator);
    bar.set_label(&*snapshot.theme.strings.progress);
    bar.set_min_numeric_value(0.0);
    bar.set_max_numeric_value(100.0);
    if let Some(progress) = screen.progress() {
        bar.set_numeric_value(percent(progress).into());
    }

    let text = |text: &str, live| {
        let mut node = Node::new(Role::Label);
        node.set_value(text);
        node.set_live(live);
        node
    };
    let status = text(&snapshot.view.status, Live::Polite);
    let prompt = text(screen.prompt().unwrap_or(""), Live::Assertive);
    TreeUpdate {
        nodes: vec![(WINDOW, window), (BAR, bar), (STATUS, status), (PROMPT, prompt)],
        tree: Some(TreeInfo::new(WINDOW)),
        tree_id: TreeId::ROOT,
        focus: BAR,
    }
}
