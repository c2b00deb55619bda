// splash.h for C++11: each handle is freed by its owner's destructor, and no call throws.
#ifndef SPLASH_HPP
#define SPLASH_HPP

#include <initializer_list>
#include <memory>
#include <string>

#include "splash.h"

namespace splash {

// The timeout that is no limit.
constexpr double forever = -1;

// Owns a handle. It converts to it, for any call of splash.h.
template <typename Handle, void (*Free)(Handle *)> class Owner {
public:
  explicit Owner(Handle *handle = nullptr) noexcept : handle_(handle) {}
  operator Handle *() const noexcept { return handle_.get(); }
  // Does now what the destructor would.
  void reset() noexcept { handle_.reset(); }

private:
  struct Deleter {
    void operator()(Handle *handle) const noexcept { Free(handle); }
  };
  std::unique_ptr<Handle, Deleter> handle_;
};

// Keeps a gate shut for as long as it lives.
using Hold = Owner<SplashHold, splash_release>;

// A piece of a load, finished when it goes.
class Task : public Owner<SplashTask, splash_task_finish> {
public:
  Task() = default;
  Task(SplashLoading *loading, SplashTask *task) noexcept : Owner(task), loading_(loading) {}

  Task task(const char *name, float weight = 1) const noexcept {
    return {loading_, splash_task(loading_, *this, name, weight)};
  }
  Task plan(const char *name, float weight = 1) const noexcept {
    return {loading_, splash_plan(loading_, *this, name, weight)};
  }
  void start() const noexcept { splash_task_start(*this); }
  void set_total(uint64_t total) const noexcept { splash_task_set_total(*this, total); }
  void set_bytes(uint64_t total) const noexcept { splash_task_set_bytes(*this, total); }
  void set_done(uint64_t done) const noexcept { splash_task_set_done(*this, done); }
  void inc(uint64_t amount = 1) const noexcept { splash_task_inc(*this, amount); }

private:
  SplashLoading *loading_ = nullptr;
};

// One transition, cancelled if it goes before complete().
class Loading : public Owner<SplashLoading, splash_free_loading> {
public:
  using Owner::Owner;

  void progress(float fraction) const noexcept { splash_progress(*this, fraction); }
  void status(const char *text) const noexcept { splash_status(*this, text); }
  Task task(const char *name, float weight = 1) const noexcept {
    return {*this, splash_task(*this, nullptr, name, weight)};
  }
  Task plan(const char *name, float weight = 1) const noexcept {
    return {*this, splash_plan(*this, nullptr, name, weight)};
  }
  Hold hold(SplashGate gate, const char *owner) const noexcept {
    return Hold(splash_hold(*this, gate, owner));
  }
  void complete() const noexcept { splash_complete(*this); }
  void cancel() const noexcept { splash_cancel(*this); }
  void fail(const char *reason) const noexcept { splash_fail(*this, reason); }

  SplashPhase phase() const noexcept { return splash_phase(*this); }
  bool next_event(SplashEvent &event) const noexcept { return splash_next_event(*this, &event); }
  bool is_shown() const noexcept { return splash_is_shown(*this); }
  bool is_hidden() const noexcept { return splash_is_hidden(*this); }
  SplashOutcome wait_shown(double seconds = forever) const noexcept {
    return splash_wait_shown(*this, seconds);
  }
  SplashOutcome wait_hidden(double seconds = forever) const noexcept {
    return splash_wait_hidden(*this, seconds);
  }
};

// A loading screen, shut down when it goes.
class Screen : public Owner<SplashScreen, splash_shutdown> {
public:
  explicit Screen(const SplashOptions &options = {}) noexcept : Owner(splash_start(&options)) {}
  Screen(const SplashOptions &options, std::initializer_list<SplashOption> named) noexcept
      : Owner(splash_start_with(&options, named.begin(), named.size())) {}

  Loading begin(const SplashBegin &how = {},
                std::initializer_list<SplashOption> named = {}) const noexcept {
    return Loading(splash_begin_with(*this, &how, named.begin(), named.size()));
  }
  Loading join() const noexcept { return Loading(splash_join(*this)); }
  // Why there is no screen; empty if there is one.
  std::string error() const {
    char text[1024];
    splash_error(*this, text, sizeof text);
    return text;
  }
};

} // namespace splash

#endif
