//! Puts the values of `constants` in the place of `{{name}}` and `{{name.variant}}`.

use crate::packages::tree::Node;
use anyhow::{Result, ensure};

const MAX_VALUE_BYTES: usize = 4096;

/// Each placeholder with its value.
#[derive(Debug)]
pub struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn read(problem: &Node) -> Result<Self> {
        let mut values = Vec::new();
        for constant in problem.all("constants").iter().flat_map(|node| &node.children) {
            let name = &constant.key;
            let value = constant.text("").or(constant.text("value"));
            let mut spellings = vec![(name.clone(), value), (format!("{name}.value"), value)];
            spellings.extend(
                constant
                    .children
                    .iter()
                    .map(|variant| (format!("{name}.{}", variant.key), variant.text(""))),
            );
            for (spelling, value) in spellings {
                let mut value = value.unwrap_or("").to_string();
                ensure!(
                    value.len() <= MAX_VALUE_BYTES,
                    "its constant {name} is over {MAX_VALUE_BYTES} bytes"
                );
                // YAML reads 1_000 as a number, and C++ does not.
                if value.replace('_', "").parse::<i64>().is_ok() {
                    value.retain(|c| c != '_');
                }
                values.push((["{{", &spelling, "}}"].concat(), value));
            }
        }
        Ok(Self(values))
    }

    pub fn expand(&self, text: &[u8]) -> Vec<u8> {
        let mut expanded = Vec::new();
        for piece in text.split_inclusive(|&byte| byte == b'}') {
            expanded.extend(piece);
            if let Some((name, value)) =
                self.0.iter().find(|(name, _)| expanded.ends_with(name.as_bytes()))
            {
                expanded.splice(expanded.len() - name.len().., value.bytes());
            }
        }
        expanded
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::packages::yaml;

    #[test]
    fn only_a_defined_name_is_replaced() {
        let problem =
            yaml::parse("constants: {n: 1_000, k: {value: 5, tex: five_}, again: '{{n}}'}");
        let constants = Constants::read(&problem.unwrap()).unwrap();
        for (text, expanded) in [
            ("{{n}}{{n.value}}", "10001000"),
            ("{{{k}}, {{k.tex}}}", "{5, five_}"),
            ("{{again}}", "{{n}}"),
            ("{{m}} {{ n }} {n} {{1, 2}}", "{{m}} {{ n }} {n} {{1, 2}}"),
        ] {
            assert_eq!(constants.expand(text.as_bytes()), expanded.as_bytes(), "{text}");
        }
    }
}
