#pragma once

#include "engine/resources/processors.hpp"
#include "engine/serving/layout.hpp"

namespace kumosim {

struct Service;
class Execution;

/// One invocation, from its arrival through any retries.
struct Ticket {
  Service* service = nullptr;
  RequestId request;
  std::uint32_t replica = 0;
  std::uint32_t retries = 0;
  std::size_t number = 0;
  double arrived = 0;
  double started = 0;
  double input = 0;
  Random random;
  double predicted = 0;
};

/// One attempt to take an invocation through a layout.
struct Run {
  Execution* execution = nullptr;
  Ticket ticket;
  std::shared_ptr<Layout> layout;
  std::shared_ptr<const Origins::Access> access;
  std::uint32_t open = 0;  ///< transfers and tasks that will call back
  bool over = true;
  std::vector<std::uint32_t> inputs_seen;

  void receive(std::uint64_t connection);
  void turn_away();
  void enter(std::uint64_t instance);
};

/// Takes invocations through their task graphs.
class Execution {
public:
  class Client {
  public:
    virtual void ended(const Ticket& ticket, const Layout& layout, Failure failure) = 0;

  protected:
    ~Client() = default;
  };

  struct Context {
    const Platform& platform;
    const Health& health;
    const Router& router;
    Agenda& agenda;
    Network& network;
    Processors& processors;
    Observer& observer;
  };

  Execution(const Context& context, Client& client)
      : context_(context), client_(client), reports_tasks_(context.observer.wishes().tasks) {}

  void begin(const Ticket& ticket, const std::shared_ptr<Layout>& layout);
  /// Ends the runs that match at once. Work that they have started is not taken back.
  void abort(const std::function<bool(const Ticket&, const Layout&)>& matches, Failure failure);

private:
  friend struct Run;

  /// A task running for one invocation, or for a batch of them.
  struct Job : Processors::Job {
    Execution* execution = nullptr;
    std::size_t instance = 0;
    SmallVector<Run*, 1> runs;

    void finish() { execution->finish(*this); }
  };
  struct Alarm {
    Execution* execution = nullptr;
    std::shared_ptr<Layout> layout;
    std::size_t slot = 0;

    void ring();
  };

  void send(Run& run, std::size_t first, std::size_t count);

  void receive(Run& run, std::uint64_t tag);
  void enter(Run& run, std::size_t instance);
  void open_gate(const std::shared_ptr<Layout>& layout, std::size_t slot);
  void launch(Job& job, std::size_t instance, const Layout::Step& step);
  void finish(Job& job);
  void end(Run& run, Failure failure);
  void close(Run& run);

  Context context_;
  Client& client_;
  bool reports_tasks_;
  ObjectPool<Run> runs_;
  ObjectPool<Job> jobs_;
  ObjectPool<Alarm> alarms_;
};

}  // namespace kumosim
