#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "input/yaml/description.hpp"
#include "input/yaml/form.hpp"

namespace kumosim {
namespace {

using Schema = nlohmann::ordered_json;

/// In any letter case, and with any of the marks that join words.
std::string spelling_pattern(std::string_view word) {
  std::string pattern;
  for (const char letter : word) {
    if (letter == '_' || letter == '-') {
      pattern += "[-_ ]";
    } else if (letter >= 'a' && letter <= 'z') {
      pattern += fmt::format("[{}{}]", letter, static_cast<char>(letter - 'a' + 'A'));
    } else {
      pattern += fmt::format("[{}]", letter);
    }
  }
  return pattern;
}

Schema text_matching(const std::string& pattern) { return {{"type", "string"}, {"pattern", pattern}}; }

Schema one_of_words(const std::vector<std::string>& words) {
  std::vector<std::string> patterns;
  std::ranges::transform(words, std::back_inserter(patterns), spelling_pattern);
  return text_matching(fmt::format("^({})$", fmt::join(patterns, "|")));
}

void add_scalar(const Value::Scalar& scalar, Schema& options) {
  const std::string& type = scalar.type;
  const std::string digit = "[0-9０-９]";
  if (!scalar.choices.empty()) {
    options.push_back({{"enum", scalar.choices}});  // for completion
    options.push_back(one_of_words(scalar.choices));
  } else if (type == "text" || type == "name" || type == "file") {
    options.push_back({{"type", {"string", "number", "boolean"}}});
  } else if (type == "flag") {
    options.push_back({{"type", "boolean"}});
    options.push_back(one_of_words({"true", "false", "yes", "no", "on", "off"}));
  } else if (type == "`until-done`") {
    options.push_back(one_of_words({"until-done", "unlimited"}));
  } else if (type.starts_with("count")) {
    options.push_back({{"type", "integer"}, {"minimum", 0}});
    options.push_back(text_matching(fmt::format("^{0}({0}|[,_'.eE+]|\\s)*$", digit)));
    options.push_back(one_of_words({"unlimited", type == "count" ? "infinity" : "per-node"}));
  } else {
    const bool needs_a_unit = type != "number" && type != "fraction" && type.find("cores") == std::string::npos;
    options.push_back(needs_a_unit ? Schema{{"const", 0}} : Schema{{"type", "number"}, {"minimum", 0}});
    options.push_back(text_matching(fmt::format("^[+.]?{}", digit)));
    if (scalar.default_text != "unlimited") return;
    options.push_back(one_of_words({"unlimited", "infinity"}));
  }
  // JSON has no word for YAML's .inf.
  if (scalar.default_text == "unlimited" || type == "`until-done`")
    options.push_back({{"type", "number"}, {"minimum", 1e308}});
}

/// Matches the names that lack, add, change or swap one letter, other than at the end, as a plural does.
std::string slips_of(const std::string& name) {
  std::vector<std::string> slips;
  for (std::size_t at = 0; at + 1 < name.size(); ++at) {
    const std::string before = name.substr(0, at);
    slips.push_back(fmt::format("{}.?{}", before, name.substr(at + 1)));
    slips.push_back(fmt::format("{}.{}", before, name.substr(at)));
    slips.push_back(fmt::format("{}{}{}{}", before, name[at + 1], name[at], name.substr(at + 2)));
  }
  return fmt::format("^(?!{}$)({})$", spelling_pattern(name), fmt::join(slips, "|"));
}

class SchemaWriter {
public:
  /// One mapping has the keys of all kinds of file, since a file that extends another may leave anything out.
  Schema write(const std::vector<Value::Declare>& kinds_of_file) {
    Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                  {"title", "kumosim scenario, platform, workload or sweep"},
                  {"type", "object"}};
    for (const Value::Declare& declare : kinds_of_file) {
      Form form;
      declare(form);
      add_keys(form, schema);
      // Any other key may hold anchors, which a schema cannot see. Only what looks like a slip is refused.
      constexpr std::size_t shortest_told_from_a_word = 7;
      for (const Form::Key& key : form.keys) {
        if (key.name.size() >= shortest_told_from_a_word) schema["patternProperties"][slips_of(key.name)] = false;
      }
    }
    schema["definitions"] = std::move(definitions_);
    return schema;
  }

private:
  Schema reference_to(Schema schema) {
    const auto [entry, is_new] = names_.try_emplace(schema.dump(), std::to_string(names_.size()));
    if (is_new) definitions_[entry->second] = std::move(schema);
    return {{"$ref", "#/definitions/" + entry->second}};
  }

  void add_keys(const Form& form, Schema& object) {
    for (const Form::Key& key : form.keys) {
      Schema value = schema_of(key.form);
      value["description"] = key.help;
      const Schema reference = reference_to(std::move(value));
      object["properties"][key.name] = reference;  // for completion
      object["patternProperties"][fmt::format("^(?!{}$){}$", key.name, spelling_pattern(key.name))] = reference;
    }
    for (const Form& part : form.included) add_keys(part, object);
  }

  Schema schema_of(const Form& form) {
    if (form.is_any) return Schema::object();
    Schema options = Schema::array();
    for (const Value::Scalar& scalar : form.scalars) add_scalar(scalar, options);
    for (const Form& item : form.items) {
      const Schema reference = reference_to(schema_of(item));
      options.push_back({{"type", "array"}, {"items", reference}});
      if (form.item_may_stand_alone) options.push_back(reference);
    }
    for (const Form& entry : form.named)
      options.push_back({{"type", "object"}, {"additionalProperties", schema_of(entry)}});
    if (!form.keys.empty()) {
      Schema object{{"type", "object"}, {"additionalProperties", false}};
      add_keys(form, object);
      options.push_back(std::move(object));
    }
    options.push_back({{"type", "null"}});
    return {{"anyOf", std::move(options)}};
  }

  std::map<std::string, std::string> names_;
  Schema definitions_;
};

}  // namespace

std::string json_schema(const std::vector<Value::Declare>& kinds_of_file) {
  return SchemaWriter().write(kinds_of_file).dump(1) + "\n";
}

}  // namespace kumosim
