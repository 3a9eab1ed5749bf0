#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "core/schema.hpp"

namespace kumosim {

class Policy {
public:
  virtual ~Policy() = default;
  /// Declares the keys that may stand beside the policy's name.
  virtual void declare(Value& /*settings*/) {}
  /// Called for a placement or reconfiguration policy once the run has ended well. It may throw to fail the run.
  virtual void finish() {}
};

/// The policies of one kind, by name.
template <class Kind>
class Registry {
public:
  struct Entry {
    std::string help;
    std::function<std::unique_ptr<Kind>()> make;
  };

  static std::map<std::string, Entry>& entries() {
    static std::map<std::string, Entry> all;
    return all;
  }

  static std::vector<std::string> names() {
    std::vector<std::string> result;
    for (const auto& [name, entry] : entries()) result.push_back(name);
    return result;
  }

  static std::unique_ptr<Kind> make(const Name& name) {
    for (const auto& [known, entry] : entries()) {
      if (keyword(known) == keyword(name.text)) return entry.make();
    }
    throw InputError(name.where, unknown_name(std::string(Kind::kind) + " policy", name.text, names()));
  }
};

/// A static object of this type makes a policy known by name: `const Registered<Nearest> entry("nearest", "...");`
template <class Concrete>
struct Registered {
  Registered(const char* name, const char* help) {
    Registry<typename Concrete::Kind>::entries()[name] = {help, [] { return std::make_unique<Concrete>(); }};
  }
};

}  // namespace kumosim
