/* Drives the splash loading screen. Generated from the Rust source by scripts/header.
 *
 * Every function may be called from any thread. A handle that is null, freed or of another kind is
 * harmless: the call does nothing, and a wait returns at once. Text is UTF-8, is copied, and may be
 * null; invalid bytes become U+FFFD. Times are seconds, and a negative timeout is no limit. */

#ifndef SPLASH_H
#define SPLASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Where a transition stands.
typedef enum SplashPhase {
  // There is no screen.
  SPLASH_PHASE_NO_SCREEN,
  // The screen does not cover the game yet.
  SPLASH_PHASE_APPEARING,
  // It covers the game.
  SPLASH_PHASE_SHOWN,
  // Loading is over.
  SPLASH_PHASE_LEAVING,
  // The screen is gone.
  SPLASH_PHASE_HIDDEN,
  // The transition ended early. A wait says why.
  SPLASH_PHASE_ABORTED,
} SplashPhase;

// What happened.
typedef enum SplashEventKind {
  // The screen covers the game: the old scene can go.
  SPLASH_EVENT_KIND_SHOWN,
  // Loading is over and the screen is about to leave.
  SPLASH_EVENT_KIND_LOADING_COMPLETED,
  // The screen is gone: play can start.
  SPLASH_EVENT_KIND_HIDDEN,
  // The transition ended early, by `outcome`.
  SPLASH_EVENT_KIND_ABORTED,
  // To a launcher: another client now drives.
  SPLASH_EVENT_KIND_YIELDED,
  // `owners` have held `gate` for ten seconds.
  SPLASH_EVENT_KIND_STUCK,
  // The hold of `owners` came after `gate` had opened.
  SPLASH_EVENT_KIND_LATE,
  // `splash_begin` was refused, since another client is driving.
  SPLASH_EVENT_KIND_BUSY,
  // A hold was refused, since this client has 128.
  SPLASH_EVENT_KIND_TOO_MANY_HOLDS,
} SplashEventKind;

// How a wait ended.
typedef enum SplashOutcome {
  // There is no screen, or no longer one.
  SPLASH_OUTCOME_NO_SCREEN,
  // What was waited for has happened.
  SPLASH_OUTCOME_REACHED,
  // The time ran out first.
  SPLASH_OUTCOME_TIMED_OUT,
  // The player closed the window.
  SPLASH_OUTCOME_CLOSED,
  // A client called the transition off.
  SPLASH_OUTCOME_CANCELLED,
  // A client reported a failure.
  SPLASH_OUTCOME_FAILED,
  // The driver went away without finishing.
  SPLASH_OUTCOME_LOST,
  // A new transition took its place.
  SPLASH_OUTCOME_SUPERSEDED,
} SplashOutcome;

// Keeps a gate shut until it is released.
typedef struct SplashHold SplashHold;

// One transition.
typedef struct SplashLoading SplashLoading;

// A loading screen, or the lack of one.
typedef struct SplashScreen SplashScreen;

// A named piece of a load.
typedef struct SplashTask SplashTask;

// A point in a transition that a hold keeps it from passing. A hold on an unknown one does nothing.
typedef uint32_t SplashGate;

// Something that happened in a transition. Its kind says which other fields count.
typedef struct SplashEvent {
  enum SplashEventKind kind;
  enum SplashOutcome outcome;
  SplashGate gate;
  // With commas between them, and cut to fit.
  char owners[1024];
} SplashEvent;

// A transition's own lengths, in place of its theme's.
typedef struct SplashTiming {
  double fade_in;
  double fade_out;
  double min_display;
  // The most that one frame advances a fade; 0 for the default.
  double max_frame_step;
  double delay;
} SplashTiming;

// A hold that is in place from the start, so that it cannot lose a race with its gate.
typedef struct SplashFirstHold {
  SplashGate gate;
  const char *owner;
} SplashFirstHold;

// How a transition starts. Zero is every field's default.
// This struct never changes: `splash_begin_with` takes later options.
typedef struct SplashBegin {
  // What is being loaded, such as a level.
  const char *name;
  // A theme for this transition alone.
  const char *theme;
  const struct SplashTiming *timing;
  // `splash_release_first` ends each.
  const struct SplashFirstHold *holds;
  size_t hold_count;
  // Drive only until another client, the game itself, begins.
  bool launcher;
} SplashBegin;

// An option by name, with its value as text: `{"no_learning", "true"}`. One that is unknown or wrong
// is named on standard error, and left out.
typedef struct SplashOption {
  const char *name;
  const char *value;
} SplashOption;

// Zero is every field's default. Those of the window apply to a screen that this process starts.
// This struct never changes: `splash_start_with` takes later options.
typedef struct SplashOptions {
  // The game's name.
  const char *title;
  // A built-in theme's name, or a theme's path.
  const char *theme;
  // The path of the window's icon.
  const char *icon;
  // Whose timing is learned. The default is the path of the executable.
  const char *app_id;
  // The game's own log, which the failure page points to.
  const char *log_path;
  // Where to write a log that `splash replay` reads.
  const char *record;
  // Where the `splash` binary is. The default is `SPLASH_BIN`, or else beside the executable.
  const char *binary;
  // A running screen's socket, in place of `SPLASH_SOCKET`.
  const char *socket;
  // Any other options of the `splash` command.
  const char *const *args;
  size_t arg_count;
  // The window's size in logical pixels.
  uint32_t width;
  uint32_t height;
  // Show nothing for this long, so that a quick load shows nothing at all.
  double delay;
  // For tools: never start a screen, and give up on a running one after this long.
  double connect_only;
  bool fullscreen;
  bool reduced_motion;
  // Neither start a screen nor connect to one.
  bool disabled;
} SplashOptions;

// Where the screen is. Lengths are in physical pixels.
typedef struct SplashPlacement {
  // Physical pixels for each logical one.
  double scale;
  int32_t x;
  int32_t y;
  uint32_t width;
  uint32_t height;
  // Wayland does not tell `x` and `y`.
  bool has_position;
  bool fullscreen;
  // The monitor's name, if it has one.
  char monitor[128];
} SplashPlacement;

// Before the screen counts as covering the game.
#define SPLASH_GATE_SHOW 0

// Before loading counts as over.
#define SPLASH_GATE_COMPLETION 1

// Before the screen counts as gone.
#define SPLASH_GATE_HIDE 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

enum SplashPhase splash_phase(struct SplashLoading *loading);

// Takes the oldest event, and says whether there was one. The latest 256 are kept.
bool splash_next_event(struct SplashLoading *loading, struct SplashEvent *event);

// Waits until the screen covers the game, or never will. With 0 seconds this polls.
enum SplashOutcome splash_wait_shown(struct SplashLoading *loading, double seconds);

// Waits until the screen is gone. With 0 seconds this polls.
enum SplashOutcome splash_wait_hidden(struct SplashLoading *loading, double seconds);

// Whether `splash_wait_shown` would return at once, so a loop that polls this always ends.
bool splash_is_shown(struct SplashLoading *loading);

// Whether `splash_wait_hidden` would return at once.
bool splash_is_hidden(struct SplashLoading *loading);

// Starts a transition that this process drives. `begin` may be null.
struct SplashLoading *splash_begin(struct SplashScreen *screen, const struct SplashBegin *begin);

// `splash_begin` with any options of a transition by name as well, such as `fade_in`.
struct SplashLoading *splash_begin_with(struct SplashScreen *screen,
                                        const struct SplashBegin *begin,
                                        const struct SplashOption *named,
                                        size_t count);

// Takes part in the running transition as a helper.
struct SplashLoading *splash_join(struct SplashScreen *screen);

// Frees the handle. If it drives a transition that has not been completed, that is cancelled.
void splash_free_loading(struct SplashLoading *loading);

// Reports how much is loaded, from 0 to 1. Call it at any rate.
void splash_progress(struct SplashLoading *loading, float fraction);

// Reports what is being loaded. The latest text wins.
void splash_status(struct SplashLoading *loading, const char *status);

// Keeps `gate` shut until `splash_release`. A `stuck` warning names `owner`.
struct SplashHold *splash_hold(struct SplashLoading *loading, SplashGate gate, const char *owner);

// Ends a hold, and frees its handle.
void splash_release(struct SplashHold *hold);

// Ends one of the holds in `SplashBegin`.
void splash_release_first(struct SplashLoading *loading, SplashGate gate, const char *owner);

// Loading has ended. The screen leaves once nothing holds `SPLASH_GATE_COMPLETION`.
void splash_complete(struct SplashLoading *loading);

// Calls the transition off, whatever is held.
void splash_cancel(struct SplashLoading *loading);

// Ends the transition as failed, whatever is held. The failure page gives `reason`. It blocks until
// the reason is where the screen will read it, for at most a second.
void splash_fail(struct SplashLoading *loading, const char *reason);

// Answers the theme's "press any key", as for a gamepad.
void splash_dismiss(struct SplashLoading *loading);

// Makes Esc close the screen in this transition.
void splash_close_on_esc(struct SplashLoading *loading);

// Starts or connects to the screen in the background. Never fails and never waits.
struct SplashScreen *splash_start(const struct SplashOptions *options);

// `splash_start` with any options of a screen by name as well, such as `no_learning`.
struct SplashScreen *splash_start_with(const struct SplashOptions *options,
                                       const struct SplashOption *named,
                                       size_t count);

// Releases every hold, cancels what is unfinished, ends every wait, and frees the screen with all
// handles that came from it. It waits at most 200 ms.
void splash_shutdown(struct SplashScreen *screen);

// Why there is no screen, or why the latest `splash_begin` was refused. As `snprintf` does, it writes
// what fits and gives the whole length, which is 0 if all is well.
size_t splash_error(struct SplashScreen *screen,
                    char *buffer,
                    size_t size);

// The value of `SPLASH_SOCKET` for a helper process, written as by `splash_error`. The length is 0
// if there is no screen.
size_t splash_socket(struct SplashScreen *screen, char *buffer, size_t size);

// Waits until the screen has acted on all that was sent, and says whether it did so in time.
bool splash_flush(struct SplashScreen *screen, double seconds);

// Adds a task, as part of `parent` unless that is null. `weight` is its share among its fellows. It
// counts from now, and starts with its first progress or `splash_task_start`.
struct SplashTask *splash_plan(struct SplashLoading *loading,
                               struct SplashTask *parent,
                               const char *name,
                               float weight);

// `splash_plan`, and starts the task and its parent.
struct SplashTask *splash_task(struct SplashLoading *loading,
                               struct SplashTask *parent,
                               const char *name,
                               float weight);

void splash_task_start(struct SplashTask *task);

// Says how much there is, once that is known.
void splash_task_set_total(struct SplashTask *task, uint64_t total);

// Says that the task counts bytes, not items: `total` of them, or with 0 an unknown number.
void splash_task_set_bytes(struct SplashTask *task, uint64_t total);

// Says how much is done.
void splash_task_set_done(struct SplashTask *task, uint64_t done);

// Counts `amount` more as done. Call it at any rate; it is quickest when a thread keeps to one task.
void splash_task_inc(struct SplashTask *task,
                     uint64_t amount);

// Frees the handle. The task is finished once its subtasks are.
void splash_task_finish(struct SplashTask *task);

// Waits for a screen that is still starting, and says whether it has a window. If so, it fills in
// `placement`, so that the game can open its own there.
bool splash_placement(struct SplashScreen *screen,
                      double seconds,
                      struct SplashPlacement *placement);

// Keeps the screen above an X11 window or an `HWND` from now on; 0 detaches. Gives what
// `splash_can_cover` would.
bool splash_attach(struct SplashScreen *screen, uint64_t window);

// Waits until the screen has taken note of the attached window, and says whether it did so in time.
bool splash_wait_attached(struct SplashScreen *screen, double seconds);

// Whether the next transition can cover the attached window.
bool splash_can_cover(struct SplashScreen *screen);

// While the game's window has a monitor to itself, `splash_begin` shows nothing.
void splash_set_exclusive_fullscreen(struct SplashScreen *screen, bool exclusive);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SPLASH_H */
