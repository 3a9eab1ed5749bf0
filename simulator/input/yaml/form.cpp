#include "input/yaml/form.hpp"

#include "input/yaml/description.hpp"

namespace kumosim {

bool Form::member(std::string_view name, std::string_view help, const Declare& declare, Need need) {
  for (Key& known : keys) {
    if (known.name != name) continue;
    known.help += " " + std::string(help);  // two policies have it
    return false;
  }
  declare(keys.emplace_back(Key{std::string(name), std::string(help), need == Need::required, {}}).form);
  return false;
}

std::vector<std::string> top_level_keys(const std::vector<Value::Declare>& kinds_of_file) {
  std::vector<std::string> names;
  for (const Value::Declare& declare : kinds_of_file) {
    Form form;
    declare(form);
    for (const Form::Key& key : form.keys) names.push_back(key.name);
  }
  return names;
}

}  // namespace kumosim
