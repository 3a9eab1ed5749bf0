#include "input/yaml/description.hpp"

#include <fmt/format.h>

#include <list>
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.hpp"

namespace kumosim {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// Records every form that is declared.
class Form final : public Value {
public:
  struct Key;

  void scalar(const Scalar& form, const Set& /*set*/) override { scalars.push_back(form); }
  void list(const Declare& item) override { item(items.emplace_back()); }
  void one_or_list(const Declare& item) override {
    list(item);
    item_may_stand_alone = true;
  }
  void any(const Set& /*set*/) override { is_any = true; }
  void entries(const std::function<void(const Name&, Value&)>& entry) override { entry({}, named.emplace_back()); }
  void shape(std::string_view name, const Declare& declare) override {
    shape_name = name;
    declare(*this);
  }
  void include(std::string_view name, const Declare& declare) override { included.emplace_back().shape(name, declare); }
  bool member(std::string_view name, std::string_view help, const Declare& declare, Need need) override;

  std::vector<Scalar> scalars;
  std::list<Form> items;
  std::list<Form> named;
  std::list<Form> included;
  std::list<Key> keys;
  std::string shape_name;
  bool item_may_stand_alone = false;
  bool is_any = false;
};

struct Form::Key {
  std::string name;
  std::string help;
  bool required;
  Form form;
};

bool Form::member(std::string_view name, std::string_view help, const Declare& declare, Need need) {
  for (Key& known : keys) {
    if (known.name == name) return known.help += " " + std::string(help), false;  // two policies have it
  }
  declare(keys.emplace_back(Key{std::string(name), std::string(help), need == Need::required, {}}).form);
  return false;
}

OrderedJson schema_of(const Form& form) {
  if (form.is_any) return OrderedJson::object();
  OrderedJson options = OrderedJson::array();
  for (const Value::Scalar& scalar : form.scalars) {
    options.push_back(scalar.choices.empty() ? OrderedJson{{"type", {"string", "number", "boolean"}}}
                                             : OrderedJson{{"enum", scalar.choices}});
  }
  for (const Form& item : form.items) {
    options.push_back({{"type", "array"}, {"items", schema_of(item)}});
    if (form.item_may_stand_alone) options.push_back(schema_of(item));
  }
  for (const Form& entry : form.named)
    options.push_back({{"type", "object"}, {"additionalProperties", schema_of(entry)}});
  if (!form.keys.empty()) {
    // Nothing is marked as required, since a file that extends another may leave anything out.
    OrderedJson object{
        {"type", "object"}, {"additionalProperties", false}, {"patternProperties", {{"^x-", OrderedJson::object()}}}};
    const auto add_keys = [&](const Form& part) {
      for (const Form::Key& key : part.keys)
        (object["properties"][key.name] = schema_of(key.form))["description"] = key.help;
    };
    add_keys(form);
    for (const Form& part : form.included) add_keys(part);
    options.push_back(std::move(object));
  }
  options.push_back({{"type", "null"}});
  return {{"anyOf", std::move(options)}};
}

class Tables {
public:
  std::string write(const std::string& root, const Form& form) {
    for (sections_.emplace_back(root, &form); !sections_.empty(); sections_.pop_front()) {
      const auto [title, section] = sections_.front();
      text_ += fmt::format("\n## {}\n\n| key | value | default | meaning |\n|---|---|---|---|\n", title);
      next_ = std::next(sections_.begin());
      for (const Form::Key& key : section->keys) {
        const bool is_shape = title == "distribution";
        const std::string usual = key.form.scalars.empty() || is_shape ? "" : key.form.scalars[0].default_text;
        text_ += fmt::format("| `{}` | {} | {} | {} |\n", key.name,
                             is_shape ? (key.form.items.empty() ? "amount" : "list")
                                      : describe(key.form, title == root ? key.name : title + "." + key.name),
                             key.required                     ? "required"
                             : usual == "0" || usual == "0 s" ? "0"
                                                              : usual,
                             key.help);
      }
      for (const Form& part : section->included)
        text_ += fmt::format("\nIt also takes every key of {}.\n", describe(part, title));
    }
    return text_;
  }

private:
  std::string describe(const Form& form, const std::string& path) {
    std::vector<std::string> options;
    if (form.is_any) options.emplace_back("any");
    for (const Value::Scalar& scalar : form.scalars)
      options.push_back(scalar.choices.empty() ? scalar.type : fmt::format("`{}`", fmt::join(scalar.choices, "`, `")));
    for (const Form& item : form.items) options.push_back("list of " + describe(item, path));
    for (const Form& entry : form.named) options.push_back("names, each with " + describe(entry, path));
    if (!form.keys.empty()) {
      const std::string title = form.shape_name.empty() ? path : form.shape_name;
      if (titles_.insert(title).second) sections_.emplace(next_, title, &form);
      options.push_back(fmt::format("[{}](#{})", title.substr(title.rfind('.') + 1),
                                    replace_all(replace_all(title, ".", ""), " ", "-")));
    }
    // The section of a named form cannot tell what this use adds to it.
    for (const Form& part : form.included) {
      if (form.shape_name == "distribution") options.push_back(describe(part, path));
    }
    return fmt::format("{}", fmt::join(options, " or "));
  }

  std::list<std::pair<std::string, const Form*>> sections_;
  decltype(sections_)::iterator next_;
  std::set<std::string> titles_;
  std::string text_;
};

}  // namespace

std::string json_schema(const std::vector<Value::Declare>& kinds_of_file) {
  OrderedJson schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                     {"title", "kumosim scenario, platform, workload or sweep"}};
  for (const Value::Declare& declare : kinds_of_file) {
    Form form;
    declare(form);
    schema["anyOf"].push_back(schema_of(form));
  }
  return schema.dump(1) + "\n";
}

std::string reference_tables(const std::vector<std::pair<std::string, Value::Declare>>& kinds_of_file) {
  Tables tables;
  std::string text;
  for (const auto& [root, declare] : kinds_of_file) {
    Form form;
    declare(form);
    text = tables.write(root, form);
  }
  return text;
}

}  // namespace kumosim
