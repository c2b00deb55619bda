//! Real processes on real sockets and display servers.

#![cfg(target_os = "linux")]

mod accessibility;
mod authoring;
mod bad_clients;
mod bindings;
mod demo;
mod endings;
mod failures;
mod faults;
mod handoff;
mod harness;
mod inspection;
mod layout;
mod learning;
mod loader_calls;
mod manners;
mod no_screen;
mod outputs;
mod picture;
mod replay;
mod run;
mod scripts;
mod socket_file;
mod steam;
mod stored;
mod tasks;
mod themes;
mod wayland;
mod windows;
mod zenity;
