//! Collects the warnings about a block.

use super::edition_differences::edition_cautions;
use super::notes::Caution;
use super::process_exit::may_exit_unflushed;
use crate::graph::tree::{ItemTree, SOLUTION_CODE};
use crate::prune::live_set::LiveSet;

/// Returns the ways in which the bundled file may not do what it does under cargo, or what its
/// author expects.
pub fn find_cautions(tree: &ItemTree, live: &LiveSet) -> Vec<Caution> {
    let mut cautions = Vec::new();
    for id in tree.library_ids() {
        let krate = &tree.crates[id];
        if krate.has_build_script && live.contains(&tree.declaration(id)) {
            cautions.push(Caution::BuildScript { package: krate.package.clone() });
        }
        cautions.extend(edition_cautions(tree, live, id));
    }
    if may_exit_unflushed(&tree.items[SOLUTION_CODE].tokens) {
        cautions.push(Caution::Exit);
    }
    cautions
}
