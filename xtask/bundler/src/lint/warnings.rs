//! Collects the warnings about a block.

use super::edition_differences::edition_warnings;
use super::notes::BlockWarning;
use crate::graph::item::{Item, ItemKind, MacroVisibility};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::Cursor;
use crate::prune::live_set::LiveSet;

/// Returns the ways in which the bundled file may not do what it does under cargo.
pub fn find_warnings(tree: &ItemTree, live: &LiveSet) -> Vec<BlockWarning> {
    let mut warnings = Vec::new();
    for id in tree.library_ids() {
        let krate = &tree.crates[id];
        if krate.has_build_script && live.contains(&tree.declaration(id)) {
            warnings.push(BlockWarning::BuildScript { package: krate.package.clone() });
        }
        for item in
            live.in_crate(tree, id).filter(|&item| exports_a_feature_test(&tree.items[item]))
        {
            warnings.push(BlockWarning::FeatureInMacro { item: tree.path_of(item) });
        }
        warnings.extend(edition_warnings(tree, live, id));
    }
    warnings
}

/// Tells whether an item is an exported macro with an `all()`, which stands for a feature that is on.
fn exports_a_feature_test(item: &Item) -> bool {
    let rules = Cursor::start(&item.tokens).find(&["macro_rules"]).rest();
    matches!(item.kind, ItemKind::Macro { visibility: MacroVisibility::Exported, .. })
        && Cursor::each(rules).any(|at| at.starts_with(&["all", "(", ")"]) && at.before(1) != ".")
}
