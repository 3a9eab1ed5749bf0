#include "input/yaml/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace kumosim {
namespace {

using Kind = Document::Kind;

class Reader final : public Value {
public:
  Reader(const Document& document, std::string_view name, Reading& reading)
      : document_(document),
        name_(name),
        reading_(reading),
        errors_before_(reading.errors.count()),
        used_(document.entries.size()) {}

  void read(const Declare& declare) {
    declare(*this);
    if (!matched_) {
      const char* found = document_.kind == Kind::list      ? "a list"
                          : document_.kind == Kind::mapping ? "a mapping"
                                                            : "empty";
      std::ranges::sort(forms_);
      forms_.erase(std::unique(forms_.begin(), forms_.end()), forms_.end());
      return reading_.errors.error(where(),
                                   fmt::format("{} must be {}, but is {}", name_, fmt::join(forms_, " or "),
                                               document_.kind == Kind::scalar ? in_quotes(document_.text) : found));
    }
    for (std::size_t i = 0; i < used_.size(); ++i) {
      const Name& key = document_.entries[i].first;
      if (!used_[i]) reading_.errors.error(key.where, unknown_name("key", key.text, {keys_.begin(), keys_.end()}));
    }
  }

  void scalar(const Scalar& form, const Set& set) override {
    if (!accepts(Kind::scalar, "a " + form.type)) return;
    try {
      set(document_.text);
    } catch (const ValueError& failure) {
      reading_.errors.error(where(), fmt::format("{} {}", name_, failure.what()));
    } catch (const InputError&) {
      reading_.errors.attempt(where(), [] { throw; });
    }
  }

  void list(const Declare& item) override {
    if (!accepts(Kind::list, "a list")) return;
    for (const DocumentPtr& child : document_.items) Reader(*child, name_, reading_).read(item);
  }

  void one_or_list(const Declare& item) override { document_.kind == Kind::mapping ? item(*this) : list(item); }

  void any(const Set& set) override {
    matched_ = true;
    used_.assign(used_.size(), true);
    set(to_yaml(document_, {}, true));
  }

  void entries(const std::function<void(const Name&, Value&)>& entry) override {
    if (!accepts(Kind::mapping, "a mapping of names")) return;
    used_.assign(used_.size(), true);
    std::vector<std::string> names;
    for (const Document::Entry& named : document_.entries) {
      if (named.second->implied && !names.empty()) {
        reading_.errors.error(named.first.where,
                              unknown_name(fmt::format("name among {}:", name_), named.first.text, names));
        continue;
      }
      names.push_back(named.first.text);
      Reader(*named.second, named.first.text, reading_).read([&](Value& value) { entry(named.first, value); });
    }
  }

  void check(const std::function<void()>& rule) override {
    if (!matched_ || reading_.errors.count() > errors_before_ || std::ranges::count(used_, false) > 0) return;
    try {
      rule();
    } catch (const ValueError& failure) {
      reading_.errors.error(where(), fmt::format("{}: {}", name_, failure.what()));
    } catch (const InputError&) {
      reading_.errors.attempt(where(), [] { throw; });
    }
  }

  [[nodiscard]] bool describing() const override { return false; }
  [[nodiscard]] Location where() const override { return document_.where; }
  [[nodiscard]] fs::path folder() const override { return *document_.folder; }

  void file(fs::path& target) override {
    scalar({"file name", "", {}}, [&](const std::string& text) {
      const fs::path named = folder() / text;
      target = reading_.redirect ? reading_.redirect(named) : named;
      std::error_code unreadable;
      if (!fs::is_regular_file(target, unreadable))
        throw ValueError(fmt::format("{} cannot be opened: there is no such file", in_quotes(named.string())));
      reading_.files.emplace_back(&document_, named);
    });
  }

private:
  /// An empty value counts as a mapping with no keys.
  bool accepts(Kind kind, std::string form) {
    const bool fits = document_.kind == kind || (kind == Kind::mapping && document_.kind == Kind::null);
    if (!fits && !matched_) forms_.push_back(std::move(form));
    matched_ |= fits;
    return fits;
  }

  bool member(std::string_view name, std::string_view /*help*/, const Declare& declare, Need need) override {
    if (!accepts(Kind::mapping, "a mapping")) return false;
    keys_.push_back(name);
    const auto same = [](char written, char declared) {
      return (written == '-' || written == ' ' ? '_' : std::tolower(static_cast<unsigned char>(written))) == declared;
    };
    const Document* found = nullptr;
    for (std::size_t i = 0; i < used_.size(); ++i) {
      const auto& [key, value] = document_.entries[i];
      if (!std::ranges::equal(key.text, name, same)) continue;
      if (found != nullptr) reading_.errors.error(key.where, fmt::format("key {} is repeated", in_quotes(key.text)));
      used_[i] = true;
      found = value.get();
    }
    if (found != nullptr && found->kind != Kind::null) return Reader(*found, name, reading_).read(declare), true;
    // A misspelt key is reported as such, and not as missing too.
    const auto is_slip = [&](const Document::Entry& entry) {
      return entry.second.get() != found && likely_meant(entry.first.text, {std::string(name)}) != nullptr;
    };
    if (need == Need::required && std::ranges::none_of(document_.entries, is_slip))
      reading_.errors.error(where(), fmt::format("{} needs the key \"{}\"", name_, name));
    return false;
  }

  void note_currency(const std::string& code) override { reading_.currencies.try_emplace(code, where()); }

  const Document& document_;
  std::string_view name_;
  Reading& reading_;
  std::size_t errors_before_;
  std::vector<bool> used_;
  std::vector<std::string_view> keys_;
  std::vector<std::string> forms_;
  bool matched_ = false;
};

}  // namespace

void read_document(const Document& document, const std::string& name, Reading& reading, const Value::Declare& declare) {
  Reader(document, name, reading).read(declare);
}

}  // namespace kumosim
