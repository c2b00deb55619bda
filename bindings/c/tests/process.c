// A game that fails at once, forks, daemonises or becomes another program, as its argument says.

// NOLINTNEXTLINE: the C library asks for this reserved name.
#define _DEFAULT_SOURCE

#include <assert.h>
#include <pthread.h>
#include <splash.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Compiled games depend on these.
_Static_assert(sizeof(SplashOptions) == 112 && offsetof(SplashOptions, disabled) == 106, "frozen");
_Static_assert(sizeof(SplashBegin) == 48 && offsetof(SplashBegin, launcher) == 40, "frozen");
_Static_assert(sizeof(SplashTiming) == 40 && sizeof(SplashFirstHold) == 16, "frozen");

// Keeps the library's locks busy, so that forks find them held.
static void *churn(void *loading) {
  while (!splash_is_hidden(loading)) {
    splash_status(loading, "busy");
    splash_release(splash_hold(loading, SPLASH_GATE_HIDE, "churn"));
    splash_task_finish(splash_task(loading, NULL, "task", 1));
  }
  return NULL;
}

static void use_after_fork(SplashScreen *screen, SplashLoading *loading) {
  splash_release(splash_hold(loading, SPLASH_GATE_COMPLETION, "child"));
  splash_task_finish(splash_task(loading, NULL, "child", 1));
  splash_status(loading, "child");
  splash_fail(loading, "child");
  assert(splash_wait_shown(loading, -1) == SPLASH_OUTCOME_NO_SCREEN);
  assert(splash_wait_hidden(splash_begin(screen, NULL), -1) == SPLASH_OUTCOME_NO_SCREEN);
  assert(!splash_flush(screen, -1) && splash_error(screen, NULL, 0) > 0);
  splash_shutdown(screen);
}

static void finish(SplashLoading *loading) {
  splash_complete(loading);
  assert(splash_wait_hidden(loading, -1) == SPLASH_OUTCOME_REACHED);
}

static void fork_children(SplashScreen *screen, SplashLoading *loading) {
  char socket[256];
  splash_socket(screen, socket, sizeof socket);
  pthread_t thread;
  pthread_create(&thread, NULL, churn, loading);
  for (int number = 0; number < 50; number++) {
    const pid_t child = fork();
    if (child == 0) {
      use_after_fork(screen, loading);
      const SplashOptions parents = {.socket = socket};
      if (number == 0) {
        finish(splash_begin(splash_start(NULL), NULL));
      } else if (number == 1) {
        assert(splash_wait_shown(splash_join(splash_start(&parents)), -1) ==
               SPLASH_OUTCOME_REACHED);
      }
      _exit(0);
    }
    int status = -1;
    assert(waitpid(child, &status, 0) == child && status == 0);
  }
  finish(loading);
  pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
  assert(argc == 2);
  const SplashOption named[] = {{"on_lost", "explain"}, {"record", "log.jsonl"}, {"no_such", "1"}};
  const SplashOption level = {"name", "Harbour"};
  SplashScreen *screen = splash_start_with(NULL, named, 3);
  SplashLoading *loading = splash_begin_with(screen, NULL, &level, 1);
  if (strcmp(argv[1], "fail") == 0) {
    splash_fail(loading, "data missing");
    _exit(1);
  }
  splash_wait_shown(loading, -1);
  if (strcmp(argv[1], "fork") == 0) {
    fork_children(screen, loading);
  } else if (strcmp(argv[1], "exec") == 0) {
    execlp("cat", "cat", NULL);
  } else if (daemon(1, 1) == 0) {
    return getchar() != EOF;
  }
  return 0;
}
