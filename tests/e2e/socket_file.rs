//! What `--socket` does with what it finds at its path.

use std::{
    fs,
    os::unix::{fs::PermissionsExt, net::UnixListener},
};

use crate::harness::*;

fn refused(sandbox: &Sandbox, path: &str, cause: &str) {
    let mut screen = sandbox.splash(&["--socket", path]);
    assert_eq!(screen.code(), 4);
    assert!(
        screen.stderr().contains(path) && screen.stderr().contains(cause),
        "{}",
        screen.stderr()
    );
}

#[test]
fn a_live_socket_is_never_displaced() {
    let sandbox = Sandbox::headless();
    let mut first = sandbox.screen(&[]);
    refused(&sandbox, "screen.sock", "another screen is listening");
    assert_eq!(sandbox.splash(&["send", "--strict", "--socket=screen.sock", "complete"]).code(), 0);
    assert_eq!(first.code(), 0);
}

#[test]
fn a_stale_socket_is_replaced_by_a_private_one() {
    let sandbox = Sandbox::headless();
    drop(UnixListener::bind(sandbox.socket()).unwrap());
    let _screen = sandbox.screen(&[]);
    Raw::greet(&sandbox);
    assert_eq!(fs::metadata(sandbox.socket()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn another_kind_of_file_is_never_deleted() {
    let sandbox = Sandbox::headless();
    sandbox.write("save.dat", "precious");
    refused(&sandbox, "save.dat", "not a socket");
    assert_eq!(fs::read_to_string(sandbox.path("save.dat")).unwrap(), "precious");
}

#[test]
fn a_path_that_cannot_be_bound_is_named_with_its_cause() {
    let sandbox = Sandbox::headless();
    refused(&sandbox, "missing/screen.sock", "No such file or directory");
    refused(&sandbox, &"x".repeat(104), "at most 103 bytes");
}

#[test]
fn a_full_runtime_folder_gives_way_to_the_temporary_one() {
    let (sandbox, _observer) = Sandbox::with_display();
    let script = r#"mkdir full; mount -t tmpfs -o nr_inodes=1 none full && XDG_RUNTIME_DIR=$PWD/full TMPDIR=$PWD exec "$0""#;
    let mut game = sandbox.spawn(
        sandbox
            .command("unshare")
            .args(["--map-root-user", "--mount", "sh", "-c", script])
            .arg(game_binary()),
    );
    game.call(&["begin"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
}

#[test]
fn a_killed_screens_socket_is_removed_by_the_next_screen_and_no_other_is() {
    let (sandbox, _observer) = Sandbox::with_display();
    let start = || {
        let mut game = sandbox.game(&[]);
        game.call(&["begin"]);
        assert_eq!(game.ask("wait-shown"), "Reached");
        let socket = std::path::PathBuf::from(game.ask("run echo $SPLASH_SOCKET"));
        (game, socket)
    };
    let ((_living, live), (killed, dead)) = (start(), start());
    let screen = killed.child();
    drop((
        killed,
        std::os::unix::net::UnixListener::bind(sandbox.path("splash-mine.sock")).unwrap(),
    ));
    until("the screen to die", || !is_alive(screen));
    let _next = start();
    until("its socket to go", || !dead.exists());
    assert!(live.exists() && sandbox.path("splash-mine.sock").exists());
}

#[test]
fn an_inherited_socket_is_waited_for_only_while_a_screen_may_be_starting() {
    use platform::socket::{fresh, fresh_without_race, may_be_starting};

    let (sandbox, waited) = (Sandbox::headless(), std::time::Duration::from_millis(200));
    assert!(may_be_starting(&fresh(), waited) && !may_be_starting(&fresh_without_race(), waited));
    let socket = sandbox.path("no-process-has-this-name.sock");
    let _inheritor = sandbox.spawn(sandbox.command("cat").env(loader::SOCKET_VARIABLE, &socket));
    // Any process is a possible screen between its fork and its exec.
    until("no screen to be expected", || !may_be_starting(&socket, waited));
    let script = sandbox.spawn(sandbox.command("sh").args(["-c", "echo; read go"]).arg(&socket));
    script.line();
    assert!(may_be_starting(&socket, waited));
}

#[test]
fn a_game_that_wins_the_race_uses_the_screen_and_one_with_a_dead_socket_starts_its_own() {
    for (other, title) in [("(sleep 0.5; exec splash --title Other) &", "Other"), ("", "Own")] {
        let (sandbox, observer) = Sandbox::with_display();
        let script = format!(
            "export SPLASH_SOCKET=$PWD/{title}.sock; {other} exec {} --title=Own",
            game_binary().display()
        );
        let mut game = sandbox.shell(&script);
        game.call(&["begin"]);
        assert_eq!(game.ask("wait-shown"), "Reached");
        expect_window(&observer, title);
        assert_eq!(observer.windows().unwrap().len(), 1);
    }
}
