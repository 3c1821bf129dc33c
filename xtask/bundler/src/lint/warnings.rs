//! Collects the warnings about a block.

use super::edition_differences::edition_warnings;
use super::notes::BlockWarning;
use super::process_exit::may_exit_unflushed;
use crate::graph::tree::{ItemTree, SOLUTION_CODE};
use crate::prune::live_set::LiveSet;

/// Returns the ways in which the bundled file may not do what it does under cargo, or what its
/// author expects.
pub fn find_warnings(tree: &ItemTree, live: &LiveSet) -> Vec<BlockWarning> {
    let mut warnings = Vec::new();
    for id in tree.library_ids() {
        let krate = &tree.crates[id];
        if krate.has_build_script && live.contains(&tree.declaration(id)) {
            warnings.push(BlockWarning::BuildScript { package: krate.package.clone() });
        }
        warnings.extend(edition_warnings(tree, live, id));
    }
    if may_exit_unflushed(&tree.items[SOLUTION_CODE].tokens) {
        warnings.push(BlockWarning::UnflushedExit);
    }
    warnings
}
