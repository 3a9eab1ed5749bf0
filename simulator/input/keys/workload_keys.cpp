#include "input/keys/workload_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "input/keys/application_keys.hpp"
#include "input/keys/platform_keys.hpp"

namespace kumosim {
namespace {

/// A list that replaces the one inherited from the stream.
template <class Item>
Value::Declare afresh(std::vector<Item>& items, const Value::Declare& declare) {
  return [&items, declare](Value& value) {
    items.clear();
    declare(value);
  };
}

void declare_limits(Value& value, double& response_time, double& price) {
  value.key("max_response_time", "The most predicted response time that the user accepts.", response_time, Unit::time);
  value.key("max_price", "The most that the user pays.", price, Unit::price);
}

void declare_task_change(Value& value, TaskChange& change) {
  std::size_t replicas = 1;
  if (value.key("replicas", "In place of the task's.",
                [&](Value& count) { count.count(replicas, 0, limits::instances); }))
    change.parts = replicas;
  Resources needs{};
  value.key("needs", "In place of those dimensions of every variant's.",
            [&](Value& stated) { declare_resources(stated, needs); });
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (needs[d] > 0) change.needs[d] = needs[d];
  }
  double time = 0;
  if (value.key("time", "In place of every variant's.", time, Unit::time)) change.time = time;
}

void declare_lifetime(Value& value, MixEntry& entry) {
  entry.lifetime = {};
  entry.base.is_job = false;
  entry.base.until_done = false;
  bool stays = false;
  value.scalar({"`until-done`", "", {}}, [&](const std::string& text) {
    entry.base.until_done = keyword(text) == "until_done";
    stays = means_infinity(text);
  });
  if (entry.base.until_done || stays) {
    entry.lifetime = Distribution::constant(infinity);
  } else {
    value.distribution(entry.lifetime, Unit::time);
  }
}

void declare_run_time(Value& value, MixEntry& entry) {
  entry.lifetime = {};
  entry.base.is_job = true;
  entry.base.until_done = true;
  value.distribution(entry.lifetime, Unit::time);
}

void declare_handling(Value& value, HandlingSpec& spec) {
  Handling& handling = spec.handling;
  value.key(
      "priority", "Higher comes first, if `queue_order` or `preemption` asks for it. It may be negative.",
      [&](Value& number) {
        number.scalar({"number", "0", {}}, [&](const std::string& text) { handling.priority = parse_number(text); });
      });
  value.key("user", "Whose it is, for `fair-share`.", spec.user);
  value.key("checkpoint", "A job saves its work each time that it has done this much more of its `run_time`.",
            handling.checkpoint, Unit::time);
  value.choice(
      "overrun",
      "If it outlasts its `estimate`, it `continues` or is `killed`. `foreseen` raises such an estimate to the "
      "true time.",
      handling.overrun, overrun_names());
}

void declare_request(Value& value, RequestSpec& request) {
  MixEntry& entry = request.entry;
  request.where = value.where();
  value.key("application", "Needed if there are several.", request.application);
  value.key("source", "Sites, nodes or groups of them, of which one is drawn. Default: all sites with none below them.",
            afresh(request.sources, [&](Value& names) { names.plain(request.sources); }));
  declare_limits(value, entry.base.max_response_time, entry.base.max_price);
  value.key("limits", "Sets of limits, of which one is drawn.", afresh(entry.limits, [&](Value& list) {
              list.list([&](Value& item) {
                MixEntry::Limits& limits =
                    entry.limits.emplace_back(MixEntry::Limits{entry.base.max_response_time, entry.base.max_price});
                declare_limits(item, limits.response_time, limits.price);
              });
            }));
  value.key("minimize",
            "`response_time`, `price`, `energy` or one of `objectives`; of several, one is drawn. Default: the metric "
            "without a limit; either if both have one; else response time.",
            afresh(request.objectives, [&](Value& names) { names.plain(request.objectives); }));
  const bool is_lease = value.key(
      "lifetime", "From its placement; `until-done` to leave when its invocations have ended. Default: it stays.",
      [&](Value& lifetime) { declare_lifetime(lifetime, entry); });
  const bool is_job =
      value.key("run_time", "Makes it a [job](clusters.md#jobs) that works this long on devices of speed 1.",
                [&](Value& run_time) { declare_run_time(run_time, entry); });
  value.check([=] {
    if (is_lease && is_job) throw ValueError("give either lifetime or run_time");
  });
  declare_handling(value, request.handling);
  value.key("estimate",
            "The lifetime or run time that backfilling expects. Default: the true one times `estimate_factor`.",
            entry.base.estimate, Unit::time);
  value.key("estimate_factor", "How far users overestimate.", entry.estimate_factor, Unit::number);
  value.key("pin", "The site or node at which it must run.", request.pin);
  value.key("pin_above", "Pins it this many uplinks above its source.", entry.pin_above);
  double input = 0;
  if (value.key("input", "In place of the application's.", input, Unit::size)) entry.base.input = input;
  value.key("tasks", "Changes to the application's tasks.", [&](Value& tasks) {
    tasks.entries([&](const Name& name, Value& task) {
      request.changes.emplace_back().task = name;
      declare_task_change(task, request.changes.back());
    });
  });
}

void declare_daily_curve(Value& value, std::vector<double>& curve) {
  value.list([&](Value& item) { item.quantity(curve.emplace_back(), Unit::number); });
  value.check([&] {
    if (curve.empty() || std::ranges::max(curve) == 0) throw ValueError("needs a rate above zero");
  });
}

void declare_request_file(Value& value, RequestFile& file) {
  value.key("shuffle", "With `file`: its rows trade their times of arrival at random.", file.shuffle);
  value.key("speed_up", "With `file`: its requests arrive so many times as fast.",
            [&](Value& factor) { factor.positive(file.speed_up, Unit::number); });
  value.key(
      "demand",
      "With `file`: its requests all come at the start and stay. Rows are left out or copied at random until they "
      "ask for this share of the kind of device that they want most.",
      file.demand, Unit::fraction);
  if (!value.describing()) declare_handling(value, file.handling);
}

void declare_stream(Value& value, StreamSpec& stream) {
  Generator& generator = stream.generator;
  stream.where = value.where();
  const bool from_file =
      value.key("file",
                "A CSV file of requests, in place of the keys from `count` on. Only `priority`, `user`, "
                "`checkpoint` and `overrun` may stand beside it, for what its cells leave open.",
                stream.file.path);
  declare_date_order(value, stream.file.date_order);
  if (from_file || value.describing()) declare_request_file(value, stream.file);
  if (from_file) return;
  const bool counted = value.key(
      "count", "How many. Default: 1 without a gap; else as many as `until` or the duration allows.", generator.count);
  const bool paced = declare_gaps(value, generator.gap);
  if (!counted && !paced) generator.count = 1;
  value.key("start", "When arrivals begin.", generator.start, Unit::time);
  value.key("until", "When they end.", generator.until, Unit::time);
  value.key("daily_curve", "Relative rates over equal parts of each day. The mean rate stays.",
            [&](Value& curve) { declare_daily_curve(curve, generator.daily_curve); });
  value.key("in_turn", "Takes sources and kinds of the mix in order, not at random.", generator.in_turn);
  RequestSpec common;
  value.include("request", [&](Value& same) { declare_request(same, common); });
  const bool mixed = value.key(
      "mix", "Kinds of request. Keys of a request that stand beside `mix` hold for them all.", [&](Value& mix) {
        mix.list([&](Value& item) {
          RequestSpec& kind = stream.mix.emplace_back(common);
          item.key("weight", "How often this kind is drawn, relative to the others.", kind.entry.weight, Unit::number);
          item.include("request", [&](Value& same) { declare_request(same, kind); });
        });
      });
  if (!mixed) stream.mix.push_back(common);
}

}  // namespace

const std::vector<std::string>& overrun_names() {
  static const std::vector<std::string> names{"continues", "killed", "foreseen"};
  return names;
}

void declare_weights(Value& value, Metrics& weights) {
  weights = {};
  value.shape("weights", [&](Value& same) {
    same.key("response_time", "The weight of response time.", weights.response_time, Unit::number);
    same.key("price", "The weight of price.", weights.price, Unit::number);
    same.key("energy", "The weight of an invocation's energy above idle.", weights.energy, Unit::number);
    same.check([&] {
      const double sum = weights.response_time + weights.price + weights.energy;
      if (sum == 0 || sum > 1e6) throw ValueError("the weights must add up to more than 0 and at most a million");
    });
  });
}

void declare_workload(Value& value, WorkloadSpec& workload) {
  declare_extends(value);
  value.key("applications", "What users can ask for.", [&](Value& applications) {
    applications.entries([&](const Name& name, Value& entry) {
      workload.applications.emplace_back().name = name;
      entry.shape("application", [&](Value& same) { declare_application(same, workload.applications.back()); });
    });
  });
  value.key("requests", "Streams of requests, merged by time of arrival.", [&](Value& streams) {
    streams.one_or_list([&](Value& item) {
      item.shape("request stream", [&](Value& same) { declare_stream(same, workload.streams.emplace_back()); });
    });
  });
  value.key("invocations",
            "For applications that have none of their own. Default: deployments are placed but not invoked.",
            [&](Value& plan) { declare_invocations(plan, workload.invocations); });
  value.key("objectives", "Weighted sums for `minimize`, of seconds, money a month and joules.",
            [&](Value& objectives) {
              objectives.entries([&](const Name& name, Value& entry) {
                declare_weights(entry, workload.objectives.emplace_back(Objective{name.text, {}}).weights);
              });
              objectives.check([&] {
                if (workload.objectives.size() > limits::objectives)
                  throw ValueError(fmt::format("there are more than the limit of {} objectives", limits::objectives));
              });
            });
  value.key("source_moves", "Sources that move. A deployment that is then outside its limits follows, if it can.",
            [&](Value& moves) {
              moves.one_or_list([&](Value& item) {
                WorkloadSpec::Move& move = workload.source_moves.emplace_back();
                item.key("at", "When.", move.time, Unit::time, required);
                item.key("from", "All requests fed from this site or node...", move.from, required);
                item.key("to", "...are from then on fed from this one.", move.to, required);
              });
            });
}

}  // namespace kumosim
